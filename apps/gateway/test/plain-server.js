// A hand-written 2025 stdio server that misbehaves on request. It starts in a few milliseconds.
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const { env, pid } = process;
const send = (message) =>
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const keepDigits = (_, value, { source }) =>
  typeof value === 'number' && String(value) !== source ? JSON.rawJSON(source) : value;
const text = (value) => ({ content: [{ type: 'text', text: String(value) }] });
const note = (event) => env.JOURNAL && appendFileSync(env.JOURNAL, `${event}\n`);
const never = new Promise(() => {});
const answers = new Map();
const held = [];
let extra = env.TOOLS ? JSON.parse(readFileSync(env.TOOLS, 'utf8')) : [];

function ask(method, params) {
  const id = `q${answers.size}`;
  send({ id, method, params });
  return new Promise((resolve) => answers.set(id, resolve));
}
const form = (message, properties = {}) =>
  ask('elicitation/create', { message, requestedSchema: { type: 'object', properties } });
const told = ({ result, error }) =>
  error ? { ...text(error.message), isError: true } : text(JSON.stringify(result));

const tools = {
  echo: (args, params) => ({
    ...text(env.WHO ?? 'plain'),
    structuredContent: { args, meta: params._meta },
  }),
  pid: () => text(pid),
  env: () => text(JSON.stringify(env)),
  crash() {
    console.error(`fatal: the key ${env.API_KEY} is no good`);
    process.exit(3);
  },
  hold: () => new Promise((resolve) => held.push(resolve)),
  held: () => text(held.length),
  release: () => text(held.splice(0).map((resolve) => resolve(text('released'))).length),
  noisy() {
    process.stdout.write('Listening!\n{not json\n{"level":"info"}\nnull\nno line end... ');
    return text('heard');
  },
  big: ({ size }) => text('x'.repeat(size)),
  raw: ({ result }) => result,
  fail: () => Promise.reject({ code: -32050, message: `bad key ${env.API_KEY}`, data: { n: 1 } }),
  confirm: async ({ who, fields }) => told(await form(who, fields)),
  roots: async () => told(await ask('roots/list')),
  offspring() {
    process.on('SIGTERM', () => {});
    setInterval(() => {}, 1000);
    const script = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)";
    return text(`${pid} ${spawn(process.execPath, ['-e', script], { stdio: 'ignore' }).pid}`);
  },
  later() {
    setTimeout(send, 20, {
      method: 'notifications/message',
      params: { level: 'info', data: 'afterwards' },
    });
    return text('soon');
  },
  become(args) {
    extra = args.tools;
    send({ method: 'notifications/tools/list_changed' });
    return text('changed');
  },
};

const methods = {
  async initialize({ capabilities }) {
    note(`capabilities ${Object.keys(capabilities).join()}`);
    while (env.GATE && !existsSync(env.GATE))
      await new Promise((resolve) => setTimeout(resolve, 50));
    return {
      protocolVersion: env.REVISION ?? '2025-11-25',
      instructions: env.INSTRUCTIONS,
      serverInfo: { name: 'plain', version: '1' },
      capabilities: { tools: { listChanged: true }, resources: {}, prompts: {} },
    };
  },
  'tools/list'({ cursor = '0' }) {
    const all = [
      ...Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })),
      ...extra,
    ];
    const end = Number(cursor) + 10;
    return {
      tools: all.slice(Number(cursor), end),
      nextCursor: end < all.length ? String(end) : undefined,
    };
  },
  'tools/call'(params) {
    note(`call ${params.name}`);
    return (
      tools[params.name]?.(params.arguments, params) ??
      text(`${env.WHO ?? 'plain'} ran ${params.name}`)
    );
  },
  'prompts/list': () => ({ prompts: [{ name: 'hello' }] }),
  'prompts/get': () => ({ messages: [{ role: 'user', content: text(env.WHO).content[0] }] }),
  'resources/list': () => ({ resources: [{ name: 'readme', uri: 'docs://readme' }] }),
  'resources/templates/list': () => ({
    resourceTemplates: [{ name: 'page', uriTemplate: `wiki://{${env.WHO ?? 'page'}}` }],
  }),
  'resources/read': ({ uri }) => ({ contents: [{ uri, text: `${env.WHO} has ${uri}` }] }),
};

const unknown = {
  refuse: () => Promise.reject({ code: -32601, message: 'Method not found' }),
  ignore: () => never,
  exit: () => process.exit(1),
}[env.UNKNOWN ?? 'refuse'];

note(`start ${Date.now()}`);
if (env.DIE) tools.crash();
createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params = {}, ...answer } = JSON.parse(line, keepDigits);
  if (!method) return answers.get(id)(answer);
  if (id === undefined) return note(method);
  Promise.resolve((methods[method] ?? unknown)(params)).then(
    (result) => send({ id, result }),
    (error) => send({ id, error }),
  );
});
