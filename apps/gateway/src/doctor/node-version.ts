import manifest from '../../package.json' with { type: 'json' };
import type { Diagnosis } from './diagnosis.ts';

/** Checks a Node version against the oldest that the gateway runs on. */
export function checkNode(version = process.versions.node): Diagnosis {
  const oldest = manifest.engines.node.replace('>=', '');
  if (version.localeCompare(oldest, 'en', { numeric: true }) >= 0) {
    return { area: 'node', status: 'ok', message: `Node ${version}.` };
  }
  const fix = `Install Node ${oldest} or later from https://nodejs.org.`;
  return { area: 'node', status: 'fail', message: `Node ${version} is too old.`, fix };
}
