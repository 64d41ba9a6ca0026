import { type DataSource, type EntryInfo, didYouMean } from '@plugdeck/core';
import { compileRules, openEndedDenials, partialDenials } from '../access/rules.ts';
import type { AccessSettings } from '../access/settings.ts';
import type { Diagnosis } from './diagnosis.ts';

type Advice = Required<Pick<Diagnosis, 'message' | 'fix'>>;

const PARTS_MS = 15_000;

/** A misspelt `deny` pattern leaves open what it was meant to hide. */
function unmatched(deny: string[], entries: readonly EntryInfo[]): Advice[] {
  const uses = entries.flatMap(
    (entry) => entry.sources?.map((source) => ({ ...entry, source })) ?? entry,
  );
  const names = uses.flatMap(({ name, plugin, source }) => [
    name,
    `plugin:${plugin}`,
    ...(source ? [`source:${source.name}`] : []),
  ]);
  // A URI may name a member of a template, which no list holds.
  const isUri = (pattern: string) => /^(?!plugin:|source:).*[:/]/i.test(pattern);
  return deny
    .filter(
      (one) =>
        !isUri(one) && uses.every(compileRules({ allow: ['*'], deny: [one], readOnly: false })),
    )
    .map((pattern) => ({
      message: `"${pattern}" matches nothing that is served now.`,
      fix: `Compare it with \`plugdeck list\`.${didYouMean(pattern, names)}`,
    }));
}

/** The patterns that deny a part of a source. A source that does not answer has its own finding. */
async function denialsIn(source: DataSource, deny: string[]) {
  const signal = AbortSignal.timeout(PARTS_MS);
  const parts = (openEndedDenials(deny) && (await source.parts?.(signal).catch(() => []))) ?? [];
  const matchesPart = (pattern: string) => parts.some((uri) => openEndedDenials([pattern])?.(uri));
  return [...partialDenials(deny, source), ...deny.filter(matchesPart)];
}

/** Warns of `deny` patterns that match nothing, or that turn off more than they say. */
export async function checkProfiles(
  profiles: AccessSettings['profiles'],
  entries: readonly EntryInfo[],
): Promise<Diagnosis[]> {
  const tools = entries.filter(({ kind }) => kind === 'tool');
  const checks = Object.entries(profiles).map(async ([profile, rules]) => {
    const advice: Advice[] = [];
    const unexplained = new Set(rules.deny);
    for (const source of new Set(tools.flatMap(({ sources = [] }) => sources))) {
      const patterns = await denialsIn(source, rules.deny);
      for (const pattern of patterns) unexplained.delete(pattern);
      const sees = compileRules({
        ...rules,
        deny: rules.deny.filter((one) => !patterns.includes(one)),
      });
      const lost = tools.filter(
        (tool) => tool.sources?.includes(source) && sees({ ...tool, source }),
      );
      if (patterns.length === 0 || lost.length === 0) continue;
      advice.push({
        message: `"${patterns[0]}" denies part of the source "${source.name}", so these tools cannot use that source: ${lost.map(({ name }) => name).join(', ')}.`,
        fix: `To keep SQL on the rest, make a database login that cannot read that part, add it as a second source, and deny "source:${source.name}" instead.`,
      });
    }
    return [...advice, ...unmatched([...unexplained], entries)].map(
      ({ message, fix }): Diagnosis => ({
        area: 'config',
        status: 'warn',
        message: `"profiles.${profile}.deny": ${message}`,
        fix,
      }),
    );
  });
  return (await Promise.all(checks)).flat();
}
