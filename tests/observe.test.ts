import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { CLI, cleanEnv, run, serveGateway, withConfig } from './support/gateway.ts';
import { localServer } from './support/local-server.ts';
import { TEAM, answerTo, bearer, keysFor, logged, said } from './support/team.ts';
import { asLines, initialize, messagesIn, openSession, request, toolCall } from './support/wire.ts';

it('audits and counts every call and refusal, with no argument, key or typed label', async () => {
  const config = await withConfig({
    auth: { keys: keysFor({ 'ada-1234': 'reader', ops: 'admin' }) },
    profiles: {
      reader: { readOnly: true, rateLimit: { calls: 3, seconds: 600 } },
      admin: { admin: true },
    },
  });
  const gateway = await serveGateway([...TEAM, ...config]);
  const { url } = gateway;
  const ada = await openSession(url, bearer('ada-1234'));
  await answerTo(url, request(1, 'resources/read', { uri: 'file:///a?token=hunter2' }), ada);
  for (const name of ['pid', 'recall', 'erase', 'made"\nup', 'pid']) {
    await said(url, name, { note: 'hunter2' }, ada);
  }
  await said(`${url}?key=hunter2`, 'pid', {}, bearer('hunter2'));
  await fetch(new URL('/metrics', url), { headers: ada });
  const metrics = await (await fetch(new URL('/metrics', url), { headers: bearer('ops') })).text();
  await gateway.stop();

  const who = { caller: 'key:ada-1234', profile: 'reader' };
  expect(logged(gateway, 'call')).toMatchObject(
    [
      ['file:///a?token=[hidden]', 'ok'],
      ['pid', 'ok'],
      ['recall', 'error'],
      ['erase', 'denied'],
      ['made"\nup', 'unknown'],
      ['pid', 'refused'],
    ].map(([name, outcome]) => ({ ...who, name, outcome, ms: expect.any(Number) })),
  );
  expect(logged(gateway, 'refused')).toMatchObject([
    { path: '/mcp', status: 401, address: '127.0.0.1' },
    { path: '/metrics', status: 403, ...who },
  ]);
  expect(gateway.log()).not.toContain('hunter2');

  expect(metrics.split('\n')).toEqual(
    expect.arrayContaining([
      'plugdeck_calls_total{kind="resource",plugin="team",name="file:///{+path}",outcome="ok"} 1',
      'plugdeck_calls_total{kind="tool",plugin="team",name="pid",outcome="refused"} 1',
      'plugdeck_calls_total{kind="tool",plugin="",name="(unknown)",outcome="unknown"} 1',
      'plugdeck_http_refusals_total{status="401"} 1',
      'plugdeck_sessions 1',
      expect.stringMatching(/^process_resident_memory_bytes \d+/),
    ]),
  );
  expect(metrics).not.toMatch(/hunter2|made|ada-1234/);
});

it('audits arguments when asked to, without secrets and within a bound', async () => {
  const config = await withConfig({ log: { arguments: true } });
  const calls = [{ city: 'Oslo', password: 'hunter2' }, { text: 'x'.repeat(9000) }];
  const input = asLines(initialize(), ...calls.map((args, id) => toolCall(id + 1, 'pid', args)));
  const { stderr } = await run([...TEAM, ...config], { input });
  expect(messagesIn(stderr).map((line) => line.arguments)).toEqual([
    { city: 'Oslo', password: '[hidden]' },
    expect.stringMatching(/^\{"text":"x{3991}…$/),
  ]);
});

it.each([
  ['never reads', (stderr) => stderr.pause()],
  ['has closed', (stderr) => stderr.destroy()],
])('answers and exits under a client that %s its stderr', async (_, neglect) => {
  const child = spawn(process.execPath, [CLI, ...TEAM], { env: cleanEnv() });
  onTestFinished(() => void child.kill('SIGKILL'));
  neglect(child.stderr);
  let answers = '';
  child.stdout.on('data', (chunk) => (answers += chunk));
  const calls = Array.from({ length: 800 }, (_, id) =>
    request(id + 1, 'resources/read', { uri: `file:///${'x'.repeat(500)}` }),
  );
  child.stdin.end(asLines(initialize(), ...calls));
  const [[status]] = await Promise.all([once(child, 'exit'), once(child.stdout, 'end')]);
  expect([status, messagesIn(answers).length]).toEqual([0, 801]);
});

it("continues the client's trace to an upstream, and exports it without secrets", async () => {
  const collector = await localServer((_, response) => response.end());
  onTestFinished(collector.close);
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_SERVICE_NAME: 'our-gateway' };
  const upstream = await serveGateway(TEAM);
  const config = await withConfig({ mcpServers: { up: { url: upstream.url } } });
  const gateway = await serveGateway(config, { env });
  // Ids that can be read in the export's protobuf.
  const [traceId, spanId] = ['the-clients-trac', 'its-span'];
  const hex = (text) => Buffer.from(text).toString('hex');
  const _meta = { traceparent: `00-${hex(traceId)}-${hex(spanId)}-01` };
  const call = () => answerTo(gateway.url, toolCall(1, 'up_meta', {}, { _meta }));
  await expect.poll(call).toHaveProperty('content');
  const [, passedTrace, passedSpan] = JSON.parse((await call()).content[0].text).traceparent.split(
    '-',
  );
  expect([passedTrace, passedSpan === hex(spanId)]).toEqual([hex(traceId), false]);
  await answerTo(gateway.url, request(2, 'resources/read', { uri: 'file:///a?token=hunter2' }));
  await gateway.stop();

  expect(collector.requests[0].url.pathname).toBe('/v1/traces');
  const exported = collector.requests.map(({ body }) => body).join('');
  expect(exported).toContain('our-gateway');
  expect(exported).toMatch(RegExp(`${traceId}[^]{0,20}${spanId}[^]{0,4}tools/call up_meta`));
  expect(exported).toMatch(RegExp(`${traceId}[^]{0,30}upstream up`));
  expect(exported).toContain('file:///a?token=[hidden]');
  expect(exported).not.toContain('hunter2');
});
