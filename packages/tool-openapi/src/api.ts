import { type Call, type Content, type Deck, ToolError, text } from '@plugdeck/core';
import { HttpClient, OutboundError, type Reply } from '@plugdeck/core/outbound';
import { bodyOf, nextFields, notesOn } from './answer.ts';
import type { ApiSettings } from './config.ts';
import { Credentials, hide, secretsIn } from './credentials.ts';
import type { Operation } from './operation.ts';
import { PAGE, type Pages } from './pages.ts';
import { buildRequest } from './request/build.ts';

const MAX_ANSWER_BYTES = 10_000_000;
const MAX_ERROR_CHARACTERS = 4000;
const CONCURRENCY = 32;

/** A failure, with the API's own words. */
function explain(error: OutboundError, { effect }: Operation, secrets: string[]): ToolError {
  const { reply, reason, message } = error;
  const said = hide(reply?.text().trim() ?? '', secrets);
  const wasSent = reply ? reply.status >= 500 : !['request', 'busy'].includes(reason);
  const parts = [
    message,
    reply?.status === 401 && 'Check "headers" in its config.',
    effect !== 'read' && wasSent && 'The change may have been made: check before you try again.',
    said && `It said: ${said.slice(0, MAX_ERROR_CHARACTERS).toWellFormed()}`,
    said.length > MAX_ERROR_CHARACTERS && '…',
  ];
  return new ToolError(parts.filter(Boolean).join(' '));
}

/** One configured API, and the calls to it. */
export class Api {
  readonly name: string;
  readonly settings: ApiSettings;
  readonly credentials: Credentials;
  readonly http: HttpClient;
  readonly #pages: Pages;

  constructor(name: string, settings: ApiSettings, pages: Pages, deck: Deck) {
    this.name = name;
    this.settings = settings;
    this.#pages = pages;
    this.credentials = new Credentials(settings.headers);
    const secrets = secretsIn(this.credentials.shared);
    for (const secret of secrets) deck.secret(secret);
    this.http = new HttpClient({
      service: name,
      env: deck.env,
      secrets,
      concurrency: CONCURRENCY,
      maxBytes: MAX_ANSWER_BYTES,
      timeoutMs: settings.timeoutSeconds * 1000,
    });
  }

  /** Sends one operation to the origin of `base`, and gives the answer. */
  async call(base: string, operation: Operation, args: Record<string, unknown>, call: Call) {
    const configured = this.credentials.headersFor(call.caller);
    const secrets = secretsIn(configured, operation.credentials);
    const { path, query, headers, body } = buildRequest(operation, args, configured);
    const url = Object.assign(new URL(base), { pathname: path, search: query });
    const reply = await this.http
      .request(url, {
        method: operation.method,
        headers,
        body,
        signal: call.signal,
        caller: call.caller,
        idempotent: operation.effect === 'read',
        accept: (status) => status < 300 || status === 304,
        redirect: (to) => {
          if (to.origin === url.origin) return;
          const why = `${this.name} redirects to another origin, which is not followed`;
          throw new OutboundError('redirect', `${why}: ${hide(to.href, secrets)} .`);
        },
      })
      .catch((error: unknown) => {
        throw error instanceof OutboundError ? explain(error, operation, secrets) : error;
      });
    return this.#present(reply, operation, secrets, call);
  }

  async #present(reply: Reply, operation: Operation, secrets: string[], call: Call) {
    const body = await bodyOf(reply);
    const notes = notesOn(reply, operation);
    const content: Content[] = [];
    if (typeof body !== 'string') content.push(body);
    else if (body.length > PAGE) {
      const [page = '', ...more] = this.#pages.first(call, hide(body, secrets));
      content.push(text(page));
      notes.push(...more, ...nextFields(body));
    } else if (body) content.push(text(hide(body, secrets)));
    if (notes.length > 0) content.push(text(hide(notes.join('\n'), secrets)));
    return content;
  }
}
