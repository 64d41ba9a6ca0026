import type { EntryInfo } from '@plugdeck/core';
import { decodings, glob, readings } from '@plugdeck/core/host';
import type { ProfileSettings } from './settings.ts';

type Rules = Pick<ProfileSettings, 'allow' | 'deny' | 'readOnly'>;

const PLUGIN = /^plugin: */i;
const onNames = (patterns: string[]) => patterns.filter((one) => !PLUGIN.test(one));
const onPlugins = (patterns: string[]) =>
  patterns.filter((one) => PLUGIN.test(one)).map((one) => one.replace(PLUGIN, ''));

// Many file systems and databases ignore letter case and how an accent is composed.
const fold = (text: string) => text.normalize('NFKC').toLowerCase();

function anyOf(patterns: string[], prepare = (text: string) => text) {
  const tests = patterns.flatMap((one) => decodings(one) ?? one).map((one) => glob(prepare(one)));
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

/** Turns a profile's rules into the test of what its callers may see and use. */
export function compileRules({ allow, deny, readOnly }: Rules): (entry: EntryInfo) => boolean {
  const [allows, allowsPlugin] = [anyOf(onNames(allow)), anyOf(onPlugins(allow), fold)];
  const [denies, deniesPlugin] = [anyOf(onNames(deny), fold), anyOf(onPlugins(deny), fold)];
  const allowsAll = allow.includes('*');

  return ({ kind, name, plugin, effect, uriTemplate }) => {
    if (readOnly && effect !== 'read') return false;
    if (allowsAll && deny.length === 0) return true;
    if (deniesPlugin(plugin) || denies(name)) return false;
    const whole = allowsAll || allowsPlugin(plugin);
    if (kind !== 'resource') return whole || allows(name);
    const forms = decodings(name);
    if (!forms) return false;
    // A template shows if any member may be allowed. Each member is then tested by its own URI.
    if (name === uriTemplate) {
      const fits = (form: string) =>
        allows(form) || onNames(allow).some((one) => overlaps(one, form));
      return !forms.some(denies) && (whole || forms.some(fits));
    }
    if (deny.length > 0 && readings(forms).some(denies)) return false;
    if (whole || (uriTemplate !== undefined && allow.includes(uriTemplate))) return true;
    // `public/../secret` matches `public/*` only as it is written.
    const climbs = forms.some((form) =>
      /(?:^|[/\\])\.\.(?:[/\\?#]|$)/.test(form.replace(/[\t\r\n]/g, '')),
    );
    return !climbs && forms.some(allows);
  };
}
