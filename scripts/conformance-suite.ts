import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inRepository } from './launch.js';
import { modernNode } from './modern-node.js';

/** The plugin that offers what the suite looks for. */
export const FIXTURE = inRepository('tests/fixtures/conformance-plugin.js');

const SUITE = inRepository('node_modules/@modelcontextprotocol/conformance/dist/index.js');

/** Runs both required sets of the official suite against a server. Throws if any scenario fails. */
export async function runConformance(title: string, url: string): Promise<void> {
  const cwd = mkdtempSync(join(tmpdir(), 'plugdeck-conformance-'));
  try {
    for (const revision of ['2025-11-25', '2026-07-28']) {
      const args = [SUITE, 'server', '--url', url, '--requirements', revision];
      const output = await new Promise<string>((resolve, reject) =>
        execFile(modernNode(), args, { cwd, maxBuffer: 1e8 }, (error, stdout, stderr) =>
          error ? reject(new Error(`${title}, ${revision}:\n${stdout}${stderr}`)) : resolve(stdout),
        ),
      );
      console.log(`${title}, ${revision}\n${output.slice(output.lastIndexOf('=== SUMMARY'))}`);
    }
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
