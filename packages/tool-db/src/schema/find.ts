import type { Mention, Relation } from './catalog.ts';

const fullName = ({ schema, name }: Pick<Relation, 'schema' | 'name'>) => `${schema}.${name}`;

/** The relations that `written` names: exactly as SQL does or else, without quotes and case. */
export function findRelations(all: Relation[], written: string): Relation[] {
  const bare = written.replace(/["`[\]]/g, '');
  const lower = bare.toLowerCase();
  const readings: ((relation: Relation) => boolean)[] = [
    ({ sql }) => sql === written,
    (relation) => relation.name === bare || fullName(relation) === bare,
    (relation) => [relation.name, fullName(relation)].some((name) => name.toLowerCase() === lower),
  ];
  return readings.map((reading) => all.filter(reading)).find((found) => found.length > 0) ?? [];
}

/** Tests whether a text contains `filter`, in any case. `*` and `%` stand for anything. */
function containing(filter: string) {
  const parts = filter.toLowerCase().split(/[*%]/);
  return (text = '') => {
    const lower = text.toLowerCase();
    let at = 0;
    return parts.every((part) => {
      const found = lower.indexOf(part, at);
      at = found + part.length;
      return found >= 0;
    });
  };
}

/** The relations whose name contains `filter`. */
export function filterRelations(all: Relation[], filter: string): Relation[] {
  const matches = containing(filter);
  return all.filter((relation) => {
    // A schema's name would match all of its tables, so it counts only if it is asked for.
    const whole = filter.includes('.') || relation.schema.toLowerCase() === filter.toLowerCase();
    return whole ? matches(fullName(relation)) : !relation.elsewhere && matches(relation.name);
  });
}

/** A LIKE pattern for at least what `filter` matches. Engines fold case only within ASCII. */
export const likePattern = (filter: string): string =>
  `%${filter}%`.replace(/[^\w ]+/g, '%').toLowerCase();

/** A relation that a filter found and, unless that was by its name, where. */
export type Match = Relation & { matchedIn?: string };

/** The relations that have `filter` in their name, then those with it in a column or a comment. */
export function searchRelations(all: Relation[], mentions: Mention[], filter: string): Match[] {
  const matches = containing(filter);
  const byName = new Set(filterRelations(all, filter));
  const found = Map.groupBy(
    mentions.filter(({ column, comment }) => matches(column) || matches(comment)),
    ({ owner, name }) => fullName({ schema: owner, name }),
  );
  const others = all.flatMap((relation) => {
    const places =
      found.get(fullName(relation))?.map(({ column }) => column ?? 'its comment') ?? [];
    if (matches(relation.comment)) places.push('its comment');
    if (places.length === 0 || relation.elsewhere || byName.has(relation)) return [];
    return {
      ...relation,
      matchedIn: places.slice(0, 5).join(', ') + (places.length > 5 ? ', …' : ''),
    };
  });
  return [...byName, ...others];
}
