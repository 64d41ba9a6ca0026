import { once } from 'node:events';
import { type IncomingHttpHeaders, type ServerResponse, createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** A request that has arrived whole. */
export interface Received {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

/** An HTTP server on a free loopback port, which remembers what it was asked. */
export async function localServer(
  handle: (request: Received, response: ServerResponse) => unknown,
) {
  const requests: Received[] = [];
  const server = createServer((incoming, response) => {
    const { method = 'GET', headers } = incoming;
    const url = new URL(incoming.url ?? '/', `http://${headers.host}`);
    const answer = (body: string) => {
      const request = { method, url, headers, body };
      requests.push(request);
      return handle(request, response);
    };
    void text(incoming).then(answer, () => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  return {
    url: `http://127.0.0.1:${typeof address === 'object' ? address?.port : ''}`,
    requests,
    close: async () => {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
