import { hash } from 'node:crypto';
import { fixture } from './gateway.ts';
import { messagesIn, post, postStateless, toolCall } from './wire.ts';

/** The flags that serve the team plugin alone. */
export const TEAM = ['--plugins', fixture('team-plugin.js')];

/** The header that sends a key or token. */
export const bearer = (secret) => ({ authorization: `Bearer ${secret}` });

/** `auth.keys` from profiles by name. Each key is its own name. */
export const keysFor = (profiles) =>
  Object.fromEntries(
    Object.entries(profiles).map(([name, profile]) => [
      name,
      { sha256: hash('sha256', name), profile },
    ]),
  );

/** The result or error that answers a request: in a session if the headers name one. */
export async function answerTo(url, message, headers = {}) {
  const send = 'mcp-session-id' in headers ? post : postStateless;
  const { result, error } = messagesIn(await (await send(url, message, headers)).text()).at(-1);
  return result ?? error;
}

/** What a tool says, or the message of the error. */
export async function said(url, name, args = {}, headers = {}) {
  const answer = await answerTo(url, toolCall(crypto.randomUUID(), name, args), headers);
  return answer.content?.[0].text ?? answer.message;
}

/** Reads an event stream as it comes. `ended` is true once the server has closed it. */
export function follow(response) {
  const stream = { text: '', ended: false };
  const read = async () => {
    for await (const chunk of response.body) stream.text += Buffer.from(chunk).toString();
  };
  void read()
    .catch(() => {})
    .finally(() => (stream.ended = true));
  return stream;
}

/** The whole JSON lines in a gateway's log that have this `msg`. */
export const logged = (gateway, msg) =>
  gateway
    .log()
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line))
    .filter((line) => line.msg === msg);
