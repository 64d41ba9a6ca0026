import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inRepository } from './launch.ts';

/** The plugin that offers what the suite looks for. */
export const FIXTURE = inRepository('tests/fixtures/conformance-plugin.js');

/** Limits under which the suite's jobs of one second become tasks. */
export const LIMITS = { taskAfterSeconds: 0.5 };

const SUITE = inRepository('node_modules/@modelcontextprotocol/conformance/dist/index.js');

const REQUIRED = { '2025-11-25': 30, '2026-07-28': 37 };
// Of the ten, the suite skips `tasks-status-notifications`.
const TASK_SCENARIOS = 9;
// No revision's set holds these.
const SKILL_SCENARIOS = ['enumeration', 'manifest', 'directory'];

const REQUIRED_OF_CLIENTS = { '2025-11-25': 18, '2026-07-28': 32 };

const runSuite = (title: string, args: string[], cwd: string) =>
  new Promise<string>((resolve, reject) => {
    execFile(
      process.execPath,
      [SUITE, ...args],
      { cwd, maxBuffer: 1e8 },
      (error, stdout, stderr) =>
        error ? reject(new Error(`${title}:\n${stdout}${stderr}`)) : resolve(stdout),
    );
  });

function checkRequired(title: string, output: string, required: number) {
  const summary = output.slice(output.lastIndexOf('SUMMARY ==='));
  const count = (line: RegExp) => summary.match(line)?.length ?? 0;
  // The suite also runs scenarios that no revision requires, such as extensions, and indents those.
  const passed = count(/^✓ /gm) - count(/^ +✓ /gm);
  if (passed !== required) throw new Error(`${title}: ${passed} of ${required}\n${summary}`);
  console.log(`${title}: all ${required} required scenarios pass`);
  return { summary, count };
}

/** Runs it against the upstream client. Throws if a required or client credentials scenario fails. */
export async function runClientConformance(cwd: string): Promise<void> {
  const command = `"${process.execPath}" "${inRepository('scripts/conformance-client.ts')}"`;
  // The suite starts all its scenarios at once, so each may have to wait for a core.
  const client = ['client', '--command', command, '--timeout', '300000', '--requirements'];
  for (const [revision, required] of Object.entries(REQUIRED_OF_CLIENTS)) {
    const title = `The upstream client, ${revision}`;
    const output = await runSuite(title, [...client, revision], cwd);
    const { summary, count } = checkRequired(title, output, required);
    if (count(/^✓ auth\/client-credentials-/gm) !== 2)
      throw new Error(`${title}, client credentials:\n${summary}`);
  }
}

/** Runs the official suite against a server. Throws if a required, tasks or skills scenario fails. */
export async function runConformance(title: string, url: string): Promise<void> {
  const cwd = mkdtempSync(join(tmpdir(), 'plugdeck-conformance-'));
  const suite = (...flags: string[]) =>
    runSuite(`${title}, ${flags[1]}`, ['server', '--url', url, ...flags], cwd);
  try {
    for (const [revision, required] of Object.entries(REQUIRED)) {
      const output = await suite('--requirements', revision);
      const { summary, count } = checkRequired(`${title}, ${revision}`, output, required);
      if (revision < '2026') continue;
      const tasks = count(/^✓ tasks-[a-z-]+: [1-9]\d* passed, 0 failed/gm);
      if (tasks !== TASK_SCENARIOS)
        throw new Error(`${title}, tasks: ${tasks} of ${TASK_SCENARIOS}\n${summary}`);
      console.log(`${title}: all ${tasks} tasks scenarios pass`);
    }
    for (const scenario of SKILL_SCENARIOS) {
      const output = await suite('--scenario', `sep-2640-skills-${scenario}`);
      // A server without the extension fails nothing: every check is skipped.
      if (!/^Passed: [1-9]\d*\/\d+, 0 failed, 0 warnings/m.test(output))
        throw new Error(`${title}, skills ${scenario}:\n${output}`);
    }
    console.log(`${title}: all ${SKILL_SCENARIOS.length} skills scenarios pass`);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
