import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import * as z from 'zod';
import { localServer } from '../../../tests/support/local-server.ts';

type Event = Record<string, unknown>;

const chunks = (event: string, query: string) =>
  ['You said', ': ', '', query].map((answer) => ({ event, answer }));
const END = {
  event: 'message_end',
  metadata: {
    retriever_resources: [
      {
        position: 1,
        dataset_name: 'Handbook',
        document_name: 'leave.md',
        score: 0.8,
        content: 'Leave is\n25 days.',
      },
    ],
  },
};

/** Synthetic streams, one for each kind of chat app. Each answers `You said: …`. */
const STREAMS: Record<string, (query: string) => Event[]> = {
  chat: (query) => [...chunks('message', query), END, { event: 'tts_message_end' }],
  'advanced-chat': (query) => [
    { event: 'workflow_started', data: {} },
    { event: 'node_started', data: { title: 'LLM' } },
    { event: 'reasoning_chunk', data: { reasoning: 'Hmm' } },
    ...chunks('message', query),
    END,
    { event: 'workflow_finished', data: { status: 'succeeded', error: null } },
  ],
  'agent-chat': (query) => [
    { event: 'agent_thought', thought: 'Hmm', tool: 'search' },
    ...chunks('agent_message', query),
    END,
  ],
  agent: (query) => [
    ...chunks('agent_message', query),
    { event: 'message', answer: `You said: ${query}` },
    { event: 'message_end' },
  ],
};

const chatMessage = z.object({
  query: z.string().min(1),
  inputs: z.record(z.string(), z.unknown()),
  user: z.string().min(1),
  response_mode: z.literal('streaming'),
  conversation_id: z.guid().optional(),
});

/** Answers in the app's place. `send` writes one event, with the task's ids. */
export type Script = (send: (event: Event) => void, response: ServerResponse) => unknown;

/**
 * Dify's service API on loopback. The key `app-<mode>` belongs to an app of that mode. With
 * `required`, every app has that input variable.
 */
export async function startDify({ required }: { required?: string } = {}) {
  const owners = new Map<string, string>();
  const stopped: string[] = [];
  const control: { script?: Script } = {};

  const server = await localServer(({ method, url, headers, body }, response) => {
    const json = (value: object, status = 200) =>
      response.writeHead(status).end(JSON.stringify(value));
    const refuse = (status: number, code: string, message: string) =>
      json({ code, message, status }, status);
    const route = `${method} ${url.pathname}`;
    if (!url.pathname.startsWith('/v1/')) return response.writeHead(404).end('<html>');
    const [, mode = ''] = /^Bearer app-(.+)$/.exec(headers.authorization ?? '') ?? [];
    const stream = STREAMS[mode];
    if (!stream && mode !== 'workflow')
      return refuse(401, 'unauthorized', `Invalid token ${headers.authorization}`);
    if (route === 'GET /v1/info') return json({ name: 'Helpdesk', mode });
    if (route === 'GET /v1/parameters') {
      const select = { variable: required, required: true, options: ['a', 'b'] };
      return json({ user_input_form: required ? [{ select }] : [] });
    }
    const [, task] = /^POST \/v1\/chat-messages\/(.+)\/stop$/.exec(route) ?? [];
    if (task) {
      if (owners.get(task) === JSON.parse(body).user) stopped.push(task);
      return json({ result: 'success' });
    }
    if (route !== 'POST /v1/chat-messages') return refuse(404, 'not_found', 'Not Found');
    if (!stream)
      return refuse(
        400,
        'not_chat_app',
        'Please check if your app mode matches the right API route.',
      );
    const { data: message } = chatMessage.safeParse(JSON.parse(body));
    if (!message) return refuse(400, 'invalid_param', 'The body is invalid');
    if (required && !message.inputs[required])
      return refuse(400, 'invalid_param', `${required} is required in input form`);
    const { conversation_id = randomUUID(), user, query } = message;
    if (message.conversation_id && owners.get(conversation_id) !== user)
      return refuse(404, 'not_found', 'Conversation Not Exists.');

    const task_id = randomUUID();
    owners.set(conversation_id, user).set(task_id, user);
    response.setHeader('content-type', 'text/event-stream; charset=utf-8');
    const send = (event: Event) =>
      void response.write(
        `event: ping\n\ndata: ${JSON.stringify({ task_id, conversation_id, ...event })}\n\n`,
      );
    if (control.script) return control.script(send, response);
    stream(query).forEach(send);
    return response.end();
  });
  const messages = () =>
    server.requests
      .filter(({ url }) => url.pathname === '/v1/chat-messages')
      .map(({ body }) => chatMessage.parse(JSON.parse(body)));
  return { ...server, url: `${server.url}/v1`, control, stopped, messages };
}
