import * as z from 'zod';
import { type Select, groupBy } from '../schema/catalog.ts';
import type { Topic } from './topic.ts';

/** One key of an index. The rows of an index are in the order of its keys. */
const keyRow = z.object({
  /** The table. */
  owner: z.string(),
  name: z.string(),
  /** The column, left out for an expression. */
  part: z.string().optional(),
  /** What else makes this key differ: its direction, collation or length. */
  detail: z.string().optional(),
  /** What else makes the index differ: its method, condition or included columns. */
  variant: z.string().optional(),
  /** 1 for a unique index, and more for a constraint's. */
  strength: z.coerce.number(),
  /** Whether it serves a search by its first keys alone. */
  ordered: z.coerce.number(),
});
const foreignKeyRow = z.object({ owner: z.string(), name: z.string(), part: z.string() });

type Index = z.infer<typeof keyRow> & { keys: z.infer<typeof keyRow>[] };

async function indexesByTable(select: Select, sql: string) {
  const indexes = groupBy(await select(keyRow, sql), ({ owner, name }) => `${owner} ${name}`);
  const whole = indexes.map((keys): Index => ({ ...keys[0], keys }));
  return Map.groupBy(whole, ({ owner }) => owner);
}

/** Whether `other` does all that `index` does. Of two equal ones, only one covers the other. */
function covers(other: Index, index: Index) {
  const leads = index.keys.every(
    ({ part, detail }, at) =>
      other.keys[at] && part === other.keys[at].part && detail === other.keys[at].detail,
  );
  if (!leads || index.variant !== other.variant) return false;
  if (index.keys.length < other.keys.length) return index.strength === 0 && other.ordered > 0;
  return index.strength === other.strength
    ? index.name > other.name
    : index.strength < other.strength;
}

const label = ({ name, keys }: Index) =>
  `${name} (${keys.map(({ part }) => part ?? 'expression').join(', ')})`;

/** Indexes that another one makes needless. `sql` lists the keys of all indexes. */
export const duplicateIndexes = (sql: string): Topic => ({
  title: 'Duplicate indexes',
  advice: 'Each slows down writes. Drop the covered one.',
  async find(select) {
    return [...(await indexesByTable(select, sql))].flatMap(([table, indexes]) =>
      indexes.flatMap((index) => {
        const other = indexes.find((candidate) => covers(candidate, index));
        return other ? `${label(index)} on ${table} is covered by ${label(other)}` : [];
      }),
    );
  },
});

/** Foreign keys of which no column leads an index. `foreignKeys` lists those columns. */
export const unindexedForeignKeys = (indexKeys: string, foreignKeys: string): Topic => ({
  title: 'Foreign keys without an index',
  advice: 'Deleting a parent row reads the whole child table. Index these columns if it is large.',
  async find(select) {
    const indexes = await indexesByTable(select, indexKeys);
    const rows = await select(foreignKeyRow, foreignKeys);
    return groupBy(rows, ({ owner, name }) => `${owner} ${name}`).flatMap((key) => {
      const parts = key.map(({ part }) => part);
      const served = indexes.get(key[0].owner)?.some(({ part = '' }) => parts.includes(part));
      return served ? [] : `${key[0].owner} (${parts.join(', ')})`;
    });
  },
});
