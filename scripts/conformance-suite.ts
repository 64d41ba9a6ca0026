import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inRepository } from './launch.ts';

/** The plugin that offers what the suite looks for. */
export const FIXTURE = inRepository('tests/fixtures/conformance-plugin.js');

const SUITE = inRepository('node_modules/@modelcontextprotocol/conformance/dist/index.js');

const REQUIRED = { '2025-11-25': 30, '2026-07-28': 37 };

/** Runs both required sets of the official suite against a server. Throws if any scenario fails. */
export async function runConformance(title: string, url: string): Promise<void> {
  const cwd = mkdtempSync(join(tmpdir(), 'plugdeck-conformance-'));
  try {
    for (const [revision, required] of Object.entries(REQUIRED)) {
      const args = [SUITE, 'server', '--url', url, '--requirements', revision];
      const output = await new Promise<string>((resolve, reject) =>
        execFile(process.execPath, args, { cwd, maxBuffer: 1e8 }, (error, stdout, stderr) =>
          error ? reject(new Error(`${title}, ${revision}:\n${stdout}${stderr}`)) : resolve(stdout),
        ),
      );
      // The suite also runs scenarios that no revision requires, such as extensions, and indents those.
      const summary = output.slice(output.lastIndexOf('=== SUMMARY'));
      const count = (line: RegExp) => summary.match(line)?.length ?? 0;
      const passed = count(/^✓ /gm) - count(/^ +✓ /gm);
      if (passed !== required)
        throw new Error(`${title}, ${revision}: ${passed} of ${required}\n${summary}`);
      console.log(`${title}, ${revision}: all ${required} required scenarios pass`);
    }
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
