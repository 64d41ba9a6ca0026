import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as Transport1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { onTestFinished } from 'vitest';

const connectWith =
  (Sdk, Transport) =>
  async (url, { capabilities = {}, headers = {} } = {}) => {
    const client = new Sdk({ name: 'test', version: '1' }, { capabilities });
    onTestFinished(() => client.close());
    await client.connect(new Transport(new URL(url), { requestInit: { headers } }));
    return client;
  };

/** Each SDK's client as it comes, which opens a 2025 session, until the test ends. */
export const SDK_CLIENTS = {
  'SDK 1': connectWith(Client1, Transport1),
  'SDK 2': connectWith(Client, StreamableHTTPClientTransport),
};
