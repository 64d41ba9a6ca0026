import { describeReach } from '../access/reach.ts';
import type { Config } from '../config.ts';
import type { Diagnosis } from './diagnosis.ts';

/** Says which servers each profile reaches and as whom, and warns of a sign-in shared unawares. */
export function checkReach({ profiles, mcpServers }: Config): Diagnosis[] {
  return Object.entries(profiles).flatMap(([profile, rules]): Diagnosis[] => {
    const reach = describeReach(rules, mcpServers);
    if (reach.length === 0) return [];
    const lines = reach.map(({ name, words }) => `${name}: ${words}`);
    const message = [`The callers of the profile "${profile}" use`, ...lines].join('\n');
    const shared = reach.filter(({ unmarked }) => unmarked).map(({ name }) => `"${name}"`);
    if (shared.length === 0) return [{ area: 'config', status: 'ok', message }];
    const fix = `Give ${shared.join(' and ')} "personal": true, or "oauth": { "perCaller": true }. To share your sign-in, write "personal": false.`;
    return [{ area: 'config', status: 'warn', message, fix }];
  });
}
