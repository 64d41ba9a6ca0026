import { messageOf } from '@plugdeck/core';
import { ANONYMOUS, type Kernel, type Secrets } from '@plugdeck/core/host';
import { Policy } from '../access/policy.ts';
import { type Gateway, type GatewayFlags, openGateway } from '../gateway.ts';
import type { Diagnosis } from './diagnosis.ts';
import { lintTools, listedText } from './portability.ts';
import { checkProfiles } from './profiles.ts';
import { checkReach } from './reach.ts';

// Every model has its own tokenizer, so this is a rule of thumb for English and JSON.
const BYTES_PER_TOKEN = 4;
const tokens = (bytes: number) => Math.ceil(bytes / BYTES_PER_TOKEN).toLocaleString('en');

// A server that npx must first download is slow to start.
const UPSTREAM_MS = 30_000;

function checkFile({ file: { exists, path }, config }: Gateway): Diagnosis[] {
  const { mistakes } = new Policy(config);
  const fix = `Correct it in ${path}: the gateway does not serve HTTP with it.`;
  if (mistakes.length > 0)
    return mistakes.map((message) => ({ area: 'config', status: 'fail', message, fix }));
  const message = exists ? `${path} is valid.` : `There is no ${path}, so the defaults apply.`;
  return [{ area: 'config', status: 'ok', message }];
}

async function checkHealth({ kernel, failures, upstreams }: Gateway): Promise<Diagnosis[]> {
  await upstreams.started(UPSTREAM_MS);
  const checks = [...kernel.plugins].map(async (plugin) => {
    const subject = plugin.name;
    const area =
      upstreams.supervisor?.servers.get(subject)?.plugin === plugin ? 'upstreams' : 'plugins';
    const usualFix = `Check its settings, or turn it off in the config.`;
    const findings = await plugin.check();
    const offers = kernel.catalog.entries.some((entry) => entry.plugin === subject);
    const loaded = offers ? 'Loaded.' : 'Loaded, with no tool, resource or prompt.';
    if (findings.length === 0) findings.push({ ok: true, message: loaded });
    return findings.map(({ ok, message, fix }): Diagnosis =>
      ok
        ? { area, subject, status: 'ok', message, fix }
        : { area, subject, status: 'fail', message, fix: fix ?? usualFix },
    );
  });
  const failed = [...failures].map(([subject, message]): Diagnosis => {
    const fix = `Mend that, or turn it off with "plugins": { "${subject}": false }.`;
    return { area: 'plugins', subject, status: 'fail', message, fix };
  });
  return [...failed, ...(await Promise.all(checks)).flat()];
}

function checkTools(kernel: Kernel): Diagnosis[] {
  // With `toolSearch`, clients are shown only a few of the catalog's tools.
  const entries = kernel
    .listing(ANONYMOUS)
    .tools.flatMap(({ name }) => kernel.catalog.tools.get(name) ?? []);
  const sizes = new Map<string, number>();
  for (const { plugin, listed } of entries) {
    sizes.set(plugin, (sizes.get(plugin) ?? 0) + Buffer.byteLength(listedText(listed)));
  }
  const total = [...sizes.values()].reduce((sum, size) => sum + size, 0);
  const shares = [...sizes]
    .sort(([, a], [, b]) => b - a)
    .map(([name, size]) => `${name} ${tokens(size)}`);
  const cost = `${entries.length} tools cost about ${tokens(total)} tokens in each request to a model (${shares.join(', ')}).`;
  const rejected = lintTools(entries.map(({ listed }) => listed))
    .filter(({ level }) => level === 'rejected')
    .map(({ tool, message, fix }): Diagnosis => ({
      area: 'tools',
      subject: tool,
      status: 'warn',
      message,
      fix,
    }));
  return [
    { area: 'tools', status: 'ok', message: total > 0 ? cost : 'No tools are served.' },
    ...rejected,
  ];
}

/** Opens the gateway as `serve` would, and checks the config, the plugins, upstreams and tools. */
export async function checkComposition(
  flags: GatewayFlags,
  secrets: Secrets,
): Promise<Diagnosis[]> {
  let gateway: Gateway;
  try {
    gateway = await openGateway(flags, secrets, { logLevel: 'error' });
  } catch (error) {
    const fix =
      'Correct that and run this again: the gateway does not start, so no plugin was checked.';
    return [{ area: 'config', status: 'fail', message: messageOf(error), fix }];
  }
  try {
    // An upstream's tools are known only once it has started.
    const health = await checkHealth(gateway);
    return [
      ...checkFile(gateway),
      ...(await checkProfiles(gateway.config.profiles, gateway.kernel.catalog.entries)),
      ...checkReach(gateway.config),
      ...health,
      ...checkTools(gateway.kernel),
    ];
  } finally {
    await gateway.kernel.close();
  }
}
