import type { DataSource, EntryInfo } from '@plugdeck/core';
import { decodings, glob, readings } from '@plugdeck/core/host';
import type { ProfileSettings } from './settings.ts';

type Rules = Pick<ProfileSettings, 'allow' | 'deny' | 'readOnly'>;
type Skill = NonNullable<EntryInfo['skill']>;

// Many file systems and databases ignore letter case and how an accent is composed.
const fold = (text: string) => text.normalize('NFKC').toLowerCase();

/** Sorts patterns by what they match: `plugin:NAME`, `source:NAME`, or else a name or URI. */
function byTarget(patterns: string[]) {
  const sorted = { name: [] as string[], plugin: [] as string[], source: [] as string[] };
  for (const pattern of patterns) {
    const prefix = /^(?:plugin|source):(?!\/) */i.exec(pattern)?.[0] ?? '';
    const target = prefix ? (/^p/i.test(prefix) ? 'plugin' : 'source') : 'name';
    sorted[target].push(pattern.slice(prefix.length));
  }
  return sorted;
}

const spellings = (patterns: string[]) => patterns.flatMap((one) => decodings(one) ?? one);

function anyOf(patterns: string[], prepare = (text: string) => text) {
  const tests = spellings(patterns).map((one) => glob(prepare(one)));
  return (text: string) => {
    const prepared = prepare(text);
    return tests.some((test) => test(prepared));
  };
}

/** Whether some member of a URI template could match a pattern. */
function overlaps(pattern: string, template: string) {
  const [wanted = '', fixed = ''] = [pattern.split(/[*{]/, 1)[0], template.split('{', 1)[0]];
  return (
    wanted.startsWith(fixed) || (wanted !== '' && pattern !== wanted && fixed.startsWith(wanted))
  );
}

/** The `deny` patterns that name part of a source by its URI, such as one of its tables. */
export const partialDenials = (deny: string[], { uri }: DataSource): string[] =>
  byTarget(deny).name.filter((pattern) =>
    spellings([pattern]).some((one) => overlaps(fold(one), fold(uri))),
  );

/** The test for `deny` patterns that start with `*`, and so may match a part of any source. */
export function openEndedDenials(deny: string[]): ((uri: string) => boolean) | undefined {
  const patterns = deny.filter((pattern) => pattern.startsWith('*'));
  if (patterns.length === 0) return undefined;
  const denies = anyOf(patterns, fold);
  return (uri) => spellings([uri]).some(denies);
}

/** The `allow` patterns that name a server: `plugin:NAME`, or a name that starts with its prefix. */
function naming(allow: string[], server: string, prefix: string) {
  const { plugin, name } = byTarget(allow);
  if (plugin.some((one) => fold(one) === fold(server))) return ['*'];
  return name.filter((one) => prefix !== '' && one.startsWith(prefix));
}

/** Whether the rules could allow a tool or prompt of a server whose names start with `prefix`. */
export function mayReach(
  { allow, deny }: Rules,
  server: string,
  prefix: string,
  personal: boolean,
): boolean {
  if (anyOf(byTarget(deny).plugin, fold)(server)) return false;
  if (naming(allow, server, prefix).length > 0) return true;
  const { plugin, name } = byTarget(allow);
  const fits = (one: string) =>
    prefix === '' || (one.includes('*') && prefix.startsWith(one.slice(0, one.indexOf('*'))));
  return !personal && (anyOf(plugin, fold)(server) || name.some(fits));
}

/**
 * Turns a profile's rules into the test of what its callers may see and use. Of a personal server,
 * given with its prefix, that is only what the patterns which name it allow.
 */
export function compileRules(
  rules: Rules,
  personal: ReadonlyMap<string, string> = new Map(),
): (entry: EntryInfo) => boolean {
  const usual = compilePatterns(rules);
  if (personal.size === 0) return usual;
  const own = new Map(
    [...personal].map(([server, prefix]) => [
      server,
      compilePatterns({ ...rules, allow: naming(rules.allow, server, prefix) }),
    ]),
  );
  return (entry) => ((entry.relayed && own.get(entry.plugin)) || usual)(entry);
}

function compilePatterns({ allow, deny, readOnly }: Rules): (entry: EntryInfo) => boolean {
  const [allowed, denied] = [byTarget(allow), byTarget(deny)];
  const [allows, denies] = [anyOf(allowed.name), anyOf(denied.name, fold)];
  const [allowsPlugin, deniesPlugin] = [anyOf(allowed.plugin, fold), anyOf(denied.plugin, fold)];
  const [allowsSource, deniesSource] = [anyOf(allowed.source, fold), anyOf(denied.source, fold)];
  const allowsAll = allow.includes('*');
  const partlyDenied = new WeakMap<DataSource, boolean>();

  function closes(source: DataSource, kind: EntryInfo['kind']) {
    if (deniesSource(source.name)) return true;
    if (allowed.source.length > 0 && !allowsSource(source.name)) return true;
    // No rule can tell which tables a statement reads, so a tool gets all of a source or none.
    const inPart = () => partialDenials(deny, source).length > 0;
    return kind === 'tool' && partlyDenied.getOrInsertComputed(source, inPart);
  }

  function allowsUri(
    { name, uriTemplate }: Pick<EntryInfo, 'name' | 'uriTemplate'>,
    whole: boolean,
  ) {
    const forms = decodings(name);
    if (!forms) return false;
    // A template shows if any member may be allowed. Each member is then tested by its own URI.
    if (name === uriTemplate) {
      const fits = (form: string) =>
        allows(form) || allowed.name.some((one) => overlaps(one, form));
      return !forms.some(denies) && (whole || forms.some(fits));
    }
    if (deny.length > 0 && readings(forms).some(denies)) return false;
    if (whole || (uriTemplate !== undefined && allow.includes(uriTemplate))) return true;
    // `public/../secret` matches `public/*` only as it is written.
    const climbs = forms.some((form) =>
      /(?:^|[/\\])\.\.(?:[/\\?#]|$)/.test(form.replace(/[\t\r\n]/g, '')),
    );
    return !climbs && forms.some(allows);
  }

  // A skill's list of files must be complete, so a profile gets all of a skill or none.
  const deniesSkill = ({ uris, prompt }: Skill) =>
    (prompt !== undefined && denies(prompt)) || uris.some((name) => !allowsUri({ name }, true));
  const allowsSkill = ({ uri, prompt }: Skill) =>
    allows(uri) || (prompt !== undefined && allows(prompt));
  const deniedSkills = new WeakMap<Skill, boolean>();

  return (entry) => {
    const { kind, name, plugin, effect, source, skill } = entry;
    if (readOnly && effect !== 'read') return false;
    if (source && closes(source, kind)) return false;
    if (allowsAll && deny.length === 0) return true;
    if (deniesPlugin(plugin) || denies(name)) return false;
    if (skill && deniedSkills.getOrInsertComputed(skill, deniesSkill)) return false;
    const whole =
      allowsAll ||
      !!entry.isView ||
      allowsPlugin(plugin) ||
      (!!source && allowsSource(source.name)) ||
      (!!skill && allowsSkill(skill));
    return kind === 'resource' ? allowsUri(entry, whole) : whole || allows(name);
  };
}
