import {
  type CallToolResult,
  Client,
  type CreateMessageRequestParams,
  type CreateMessageResult,
  type ElicitRequestParams,
  type ElicitResult,
  type RequestOptions,
  type Root,
  type Transport,
} from '@modelcontextprotocol/client';
import { LOCAL_CALLER, Kernel, type KernelOptions } from '../kernel/kernel.ts';
import { type PluginSetup, loadPlugins } from '../kernel/plugins.ts';
import type { Caller } from '../plugin/call.ts';
import type { Finding, Plugin } from '../plugin/deck.ts';
import { Binding } from '../protocol/binding.ts';
import { MODERN } from '../protocol/revisions.ts';
import { Connection } from '../transport/connection.ts';
import { type Body, assertMessages, parseBody } from '../transport/message.ts';
import { APPS } from '../views/apps.ts';

/** What the test's client is, and offers. */
export interface ClientOptions {
  /** `modern` speaks 2026-07-28, the default; `legacy` speaks 2025-11-25. */
  era?: 'modern' | 'legacy';
  /** Answers forms, as the user. */
  elicit?: (params: ElicitRequestParams) => ElicitResult | Promise<ElicitResult>;
  /** Answers sampling, as the model. */
  sample?: (
    params: CreateMessageRequestParams,
  ) => CreateMessageResult | Promise<CreateMessageResult>;
  roots?: Root[];
  /** Whether it shows views. */
  apps?: boolean;
}

/** The plugin's settings and surroundings. `env` is empty unless given. */
export interface ConnectOptions
  extends
    ClientOptions,
    Pick<PluginSetup, 'config' | 'prefix' | 'named'>,
    Pick<KernelOptions, 'env' | 'folder' | 'limits'> {}

/** A real client, wired to a real server in memory. */
export interface TestDeck {
  client: Client;
  /** Calls a tool. `text` joins its text blocks, and `data` is its `structuredContent`. */
  call(
    name: string,
    args?: Record<string, unknown>,
    options?: RequestOptions,
  ): Promise<CallToolResult & { text: string; data: unknown; isError: boolean }>;
  /** Another client of the same server. */
  as(caller: string | Caller, options?: ClientOptions): Promise<TestDeck>;
  /** Runs the plugins' health checks. */
  check(): Promise<Finding[]>;
  /** The server's log lines. */
  logs: string[];
  /** Closes the server and all its clients. */
  close(): Promise<void>;
}

/** A client's transport straight to a server. As on a wire, each side gets only what survives JSON. */
function inMemory(binding: Binding, caller: Caller): Transport {
  const send = (body?: Body) => {
    const text = JSON.stringify(body);
    if (body) queueMicrotask(() => transport.onmessage?.(JSON.parse(text)));
    return true;
  };
  const connection = new Connection(binding, { caller, send });
  const transport: Transport = {
    async start() {},
    async send(message) {
      const body = parseBody(Buffer.from(JSON.stringify(message)), binding.kernel.limits);
      assertMessages(body);
      connection.receive(body, { send, end: send });
    },
    async close() {
      connection.close();
      transport.onclose?.();
    },
  };
  return transport;
}

function createClient({ era = 'modern', elicit, sample, roots, apps }: ClientOptions) {
  const client = new Client(
    { name: 'plugdeck-testing', version: '1.0.0' },
    {
      capabilities: {
        elicitation: elicit && {},
        sampling: sample && {},
        roots: roots && {},
        extensions: apps ? APPS : undefined,
      },
      versionNegotiation: { mode: era === 'modern' ? { pin: MODERN } : 'legacy' },
    },
  );
  if (elicit) client.setRequestHandler('elicitation/create', ({ params }) => elicit(params));
  if (sample) client.setRequestHandler('sampling/createMessage', ({ params }) => sample(params));
  if (roots) client.setRequestHandler('roots/list', () => ({ roots }));
  return client;
}

/** Loads a plugin, or several that each bring their own settings, and connects a client to it. */
export async function connect(
  plugins: Plugin | (Plugin | PluginSetup)[],
  options: ConnectOptions = {},
): Promise<TestDeck> {
  const { config, prefix, named, env = {}, folder, limits } = options;
  const logs: string[] = [];
  const log = { write: (line: string) => logs.push(line) };
  const kernel = new Kernel({ name: 'test', version: '1.0.0', env, folder, limits, log });
  const setups = Array.isArray(plugins) ? plugins : [{ plugin: plugins, config, prefix, named }];
  await loadPlugins(kernel, setups);
  const binding = new Binding(kernel);
  const clients: Client[] = [];

  const as: TestDeck['as'] = async (caller, clientOptions = options) => {
    const client = createClient(clientOptions);
    clients.push(client);
    await client.connect(inMemory(binding, typeof caller === 'string' ? { id: caller } : caller));
    return {
      client,
      logs,
      as,
      async call(name, args = {}, requestOptions) {
        const result = await client.callTool({ name, arguments: args }, requestOptions);
        const text = result.content.flatMap((block) => (block.type === 'text' ? block.text : []));
        const { structuredContent: data, isError = false } = result;
        return { ...result, text: text.join('\n'), data, isError };
      },
      async check() {
        const findings = await Promise.all([...kernel.plugins].map((plugin) => plugin.check()));
        return findings.flat();
      },
      async close() {
        await Promise.all(clients.map((each) => each.close()));
        await kernel.close();
      },
    };
  };
  return as(LOCAL_CALLER);
}
