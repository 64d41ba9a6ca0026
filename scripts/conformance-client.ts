// The client that the official suite runs: the gateway's upstream client, with a stand-in for the
// person who signs in and answers questions.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { InputRequest } from '@modelcontextprotocol/server';
import type { Request, RequestContext } from '@plugdeck/core/host';
import type { ServerSettings } from '@plugdeck/upstream';

const { env } = process;
const folder = mkdtempSync(join(tmpdir(), 'plugdeck-conformance-'));
env.HOME = env.APPDATA = env.XDG_CONFIG_HOME = folder;
process.on('exit', () => rmSync(folder, { recursive: true }));
// The folder for logins is fixed when these load.
const { Kernel, LOCAL_CALLER, Unanswered, invoke, isRecord } = await import('@plugdeck/core/host');
const { Upstreams } = await import('@plugdeck/upstream');

const SIGN_INS = 3;
const url = process.argv.at(-1) ?? '';
const scenario = env.MCP_CONFORMANCE_SCENARIO ?? '';
const given = JSON.parse(env.MCP_CONFORMANCE_CONTEXT ?? '{}');
const server: ServerSettings = {
  url,
  prefix: '',
  legacy: (env.MCP_CONFORMANCE_PROTOCOL_VERSION ?? '') < '2026',
  oauth: {
    grant: scenario.includes('client-credentials') ? 'client_credentials' : undefined,
    clientId: given.client_id,
    clientSecret: given.client_secret,
    privateKey: given.private_key_pem,
    clientMetadataUrl: 'https://conformance-test.local/client-metadata.json',
  },
};

const kernel = new Kernel({ name: 'plugdeck', version: '0', limits: { callSeconds: 20 } });
const file = { path: join(folder, 'plugdeck.json'), exists: false, folder, data: {} };
const upstreams = new Upstreams(kernel, file, { principalOf: ({ id }) => id, reaches: () => true });
await upstreams.apply({ server });
await upstreams.started(60_000);

let signIns = 0;
/** Does what a failure's advice says, as its reader would. */
async function followed(advice: string) {
  if (!advice.includes('plugdeck login') || signIns++ >= SIGN_INS) return false;
  const { signIn, writeLogin } = await import('@plugdeck/upstream/sign-in');
  writeLogin(url, await signIn(server, (page) => void fetch(page)));
  return true;
}

/** Accepts a form as it is shown, with its defaults. */
function answerTo({ params }: InputRequest) {
  const schema: unknown = params && 'requestedSchema' in params && params.requestedSchema;
  const fields = isRecord(schema) && isRecord(schema.properties) ? schema.properties : {};
  const values = Object.entries(fields).map(([name, one]) => [
    name,
    (isRecord(one) ? one.default : undefined) ?? true,
  ]);
  return { action: 'accept', content: Object.fromEntries(values) };
}

async function send(request: Request, resumed?: RequestContext['resumed']): Promise<void> {
  const context = { caller: LOCAL_CALLER, meta: {}, can: () => true, onCancel() {}, resumed };
  const outcome = await invoke(kernel, request, context).catch(String);
  if (outcome instanceof Unanswered) {
    const answers = Object.entries(outcome.requests).map(([key, one]) => [key, answerTo(one)]);
    return send(request, { state: outcome.round?.state, answers: Object.fromEntries(answers) });
  }
  if (await followed(JSON.stringify(outcome))) await send(request);
}

const upstream = upstreams.supervisor?.servers.get('server')?.registrations?.upstream;
while (upstream?.state === 'down' && (await followed(upstream.lastError?.fix ?? '')))
  await upstream.connect();

const { tools, prompts, resources } = kernel.listing(LOCAL_CALLER);
const calls: { name: string; arguments: Request['args'] }[] =
  given.toolCalls ??
  tools.map(({ name }) => ({ name, arguments: name === 'add_numbers' ? { a: 2, b: 3 } : {} }));
await Promise.all([
  ...calls.map(({ name, arguments: args }) => send({ kind: 'tool', target: name, args })),
  ...prompts.map(({ name }) => send({ kind: 'prompt', target: name, args: {} })),
  ...resources.map(({ uri }) => send({ kind: 'resource', target: uri, args: {} })),
]);
await kernel.close();
