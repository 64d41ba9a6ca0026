import { randomInt, randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { bearer } from '../support/team.ts';
import { messagesIn, openSession, post, postStateless, request } from '../support/wire.ts';

/** One of the items, at random. */
export const anyOf = (items) => items[randomInt(items.length)];

/** A word that belongs to one request, so that an answer shows whose it is. */
export const newMark = () => `mark${randomUUID().replaceAll('-', '')}`;

/** A client of either era, whose every request goes to a replica at random. */
export async function openClient(urls, caller, era) {
  const headers =
    era === 'modern' ? bearer(caller) : await openSession(anyOf(urls), bearer(caller));
  const begin = (message, signal) =>
    (era === 'modern' ? postStateless : post)(anyOf(urls), message, headers, signal);

  /** The one answer to a request, as text, and whether it is an error. */
  async function send(method, params) {
    const id = randomUUID();
    const response = await begin(request(id, method, params), AbortSignal.timeout(60_000));
    const answers = messagesIn(await response.text()).filter((message) => !message.method);
    expect(answers).toHaveLength(1);
    const [{ result, error, id: answered }] = answers;
    // A refusal of the HTTP request itself names no id.
    expect(response.ok ? answered : (answered ?? id)).toBe(id);
    return {
      failed: Boolean(error ?? result.isError),
      text: JSON.stringify(error ?? result),
      result,
    };
  }
  return {
    caller,
    headers,
    begin,
    send,
    call: (name, args) => send('tools/call', { name, arguments: args }),
  };
}
