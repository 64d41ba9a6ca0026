import { UriTemplate } from '@modelcontextprotocol/server';
import { mayUse } from '../catalog/catalog.ts';
import type { Entry } from '../catalog/entry.ts';
import type { Caller } from '../plugin/call.ts';

/** The suggestions for a template's variable that lead to a resource which the caller may use. */
export function completable(
  caller: Caller,
  entry: Entry,
  variable: string,
  others: Record<string, string>,
  values: readonly string[],
): readonly string[] {
  if (!caller.sees || entry.uriTemplate === undefined) return values;
  const parts = entry.uriTemplate.split(/(\{[^}]*\})/).map((text) => {
    const template = new UriTemplate(text);
    const names = template.variableNames;
    const unset = names.some((name) => name !== variable && !others[name]);
    return { text, template, names, open: unset && !/^\{[?&]/.test(text) };
  });
  // Until the variables before it are set, nobody can tell whose names these are.
  const at = parts.findIndex(({ names }) => names.includes(variable));
  if (parts.slice(0, at + 1).some(({ open }) => open)) return [];
  const whole = !parts.some(({ open }) => open);
  return values.filter((value) => {
    const known = { ...others, [variable]: value };
    const name = parts.map((one) => (one.open ? one.text : one.template.expand(known))).join('');
    return mayUse(caller, whole ? entry : { ...entry, name, uriTemplate: name }, name);
  });
}
