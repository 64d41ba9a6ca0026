import { type Caller, type Deck, type Finding, messageOf } from '@plugdeck/core';
import { HttpClient, OutboundError } from '@plugdeck/core/outbound';
import * as z from 'zod';
import type { AppSettings } from './config.ts';
import { readEvent } from './events.ts';
import { explainRefusal } from './refusals.ts';

const CHAT_MODES = ['chat', 'advanced-chat', 'agent-chat', 'agent'];

const refusal = z.object({ code: z.string(), message: z.string().optional() });
const info = z.object({ name: z.string(), mode: z.string().optional() });
const field = z.object({
  variable: z.string(),
  required: z.boolean().optional(),
  options: z.array(z.string()).nullish(),
});
const parameters = z.object({ user_input_form: z.array(z.record(z.string(), field)) });

/** One message, as Dify takes it. */
export interface Message {
  query: string;
  user: string;
  inputs: Record<string, unknown>;
  conversation_id?: string;
}

/** One app's service API. */
export class DifyApp {
  readonly #http;
  readonly #headers;
  readonly settings: AppSettings;

  constructor(settings: AppSettings, env: Deck['env']) {
    this.settings = settings;
    this.#http = new HttpClient({
      service: 'Dify',
      env,
      secrets: [settings.apiKey],
      concurrency: 32,
    });
    this.#headers = { authorization: `Bearer ${settings.apiKey}` };
  }

  /** Sends a message, once: a second attempt could add a second turn. */
  async *send(message: Message, signal: AbortSignal, caller: Caller) {
    const stream = this.#http.events(`${this.settings.url}/chat-messages`, {
      // Streaming is the one mode that every chat app has.
      json: { ...message, response_mode: 'streaming' },
      headers: this.#headers,
      timeoutMs: this.settings.timeoutMs,
      // Workflow and audio events dwarf the answer.
      maxBytes: 100_000_000,
      signal,
      caller,
    });
    try {
      for await (const { data } of stream) if (data.trim() !== '') yield readEvent(data);
    } catch (error) {
      throw await this.#explain(error, signal);
    }
  }

  /** Ends a task. Hanging up alone may leave it running, and billed. */
  async stop(taskId: string, user: string) {
    const url = `${this.settings.url}/chat-messages/${encodeURIComponent(taskId)}/stop`;
    await this.#http.request(url, {
      json: { user },
      headers: this.#headers,
      idempotent: true,
      timeoutMs: 3000,
    });
  }

  /** Whether the key works, and belongs to a chat app. */
  async check(signal: AbortSignal): Promise<Finding> {
    const { tool } = this.settings;
    try {
      const { name, mode = 'chat' } = await this.#get('info', info, signal);
      if (CHAT_MODES.includes(mode))
        return { ok: true, message: `${tool} reaches the app "${name}".` };
      const fix = 'Use the key of a chatbot, chatflow or agent.';
      return { ok: false, message: `${tool}: "${name}" is a ${mode} app, which cannot chat.`, fix };
    } catch (error) {
      const message = `${tool}: ${messageOf(await this.#explain(error, signal))}`;
      return { ok: false, message, fix: "Check the app's key and URL." };
    }
  }

  close() {
    return this.#http.close();
  }

  #get<Schema extends z.ZodType>(path: string, schema: Schema, signal: AbortSignal) {
    return this.#http.json(`${this.settings.url}/${path}`, schema, {
      headers: this.#headers,
      signal,
    });
  }

  async #explain(error: unknown, signal: AbortSignal) {
    if (!(error instanceof OutboundError)) return error;
    const said = error.reply?.tryJson(refusal);
    if (said) {
      const inputs = said.code === 'invalid_param' ? await this.#describeInputs(signal) : '';
      return new OutboundError('status', explainRefusal(said) + inputs, error.reply);
    }
    if (error.reason !== 'format' && error.reply?.status !== 404) return error;
    const advice = "Check that the URL is the API's base, which usually ends in /v1.";
    return new OutboundError(error.reason, `${error.message} ${advice}`, error.reply);
  }

  /** A model cannot guess an app's input variables, so a refusal lists them. */
  async #describeInputs(signal: AbortSignal) {
    const form = await this.#get('parameters', parameters, signal).catch(() => undefined);
    const fields = (form?.user_input_form ?? []).flatMap((control) => Object.values(control));
    const described = fields.map(({ variable, required, options }) => {
      const choices = options?.length ? `, one of ${options.join(' | ')}` : '';
      return `${variable} (${required ? 'required' : 'optional'}${choices})`;
    });
    return described.length > 0
      ? ` The app's inputs are: ${described.join('; ').slice(0, 2000)}.`
      : '';
  }
}
