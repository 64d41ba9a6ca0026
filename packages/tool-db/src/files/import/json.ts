import { appendFileSync, writeFileSync } from 'node:fs';
import type { DuckDBConnection } from '@duckdb/node-api';
import { ToolError, messageOf, parseExactJson } from '@plugdeck/core/worker';
import { escapeGlob, literal } from '../names.ts';
import { excerpt, typeColumns } from './columns.ts';
import { gridColumns } from './grid.ts';
import { JsonType, isObject } from './json-types.ts';
import type { Reader, StagedTable } from './staged.ts';
import { textOf } from './text.ts';

const BATCH_ROWS = 10_000;

function parse(text: string, where: string) {
  try {
    return parseExactJson(text);
  } catch (error) {
    throw new ToolError(`${where} is not valid JSON (${messageOf(error).slice(0, 200)}).`);
  }
}

const parseLines = (text: string) =>
  text
    .split(/\r\n?|\n/)
    .flatMap((line, at) => (line.trim() ? [parse(line, `line ${at + 1}`)] : []));

async function stage(db: DuckDBConnection, items: unknown[], temporary: string) {
  const records = items.map((item) => (isObject(item) ? item : { value: item }));
  const types = new Map<string, JsonType>();
  for (const record of records) {
    for (const [key, value] of Object.entries(record)) {
      types.getOrInsertComputed(key, () => new JsonType()).add(value);
    }
  }
  if (types.size === 0) throw new ToolError('it has no records.');
  const ids = gridColumns(types.size);
  const fields = [...types].map(([name, type], at) => ({ name, type, id: ids[at] ?? '' }));

  const lineOf = (record: Record<string, unknown>) => {
    const own = fields.filter(({ name }) => Object.hasOwn(record, name));
    const encoded = own.map(({ id, name, type }) => [id, type.encode(record[name])]);
    return `${JSON.stringify(Object.fromEntries(encoded))}\n`;
  };
  writeFileSync(temporary, '');
  for (let at = 0; at < records.length; at += BATCH_ROWS) {
    appendFileSync(
      temporary,
      records
        .slice(at, at + BATCH_ROWS)
        .map(lineOf)
        .join(''),
    );
  }
  await db.run(
    `CREATE TABLE staged AS FROM read_json(${literal(escapeGlob(temporary))}, format = 'newline_delimited',
       columns = {${fields.map(({ id, type }) => `${id}: ${literal(type.sql)}`).join()}})`,
  );

  const texts = fields.filter(({ type }) => type.sql === 'VARCHAR').map(({ id }) => id);
  const dates = await typeColumns(db, texts, { onlyDates: true });
  return fields.map(({ name, type, id }, at): StagedTable['columns'][number] => ({
    name: name || `column${at + 1}`,
    sql: id,
    ...(type.note ? { note: type.note } : dates.get(id)),
  }));
}

/** A record on each line. */
export const readJsonLines: Reader = async function* (bytes, db, temporary) {
  const { text, notes } = textOf(bytes);
  yield { columns: await stage(db, parseLines(text), temporary), notes };
};

/** JSON. In an object that wraps arrays of records, each array is a table. */
export const readJson: Reader = async function* (bytes, db, temporary) {
  const { text, notes } = textOf(bytes);
  if (!text.trim()) return;
  // Programs also write JSON Lines into .json files.
  const isLines = /^[[{].*[\]}][ \t]*[\r\n]\s*[[{]/.test(text.trimStart());
  const root = isLines ? parseLines(text) : parse(text, 'it');
  const entries = isObject(root) ? Object.entries(root) : [];
  const arrays = entries.flatMap(([key, value]) =>
    Array.isArray(value) && value.some(isObject) ? [{ key, items: value }] : [],
  );
  if (arrays.length === 0) {
    yield { columns: await stage(db, Array.isArray(root) ? root : [root], temporary), notes };
  }
  const others = entries
    .map(([key]) => key)
    .filter((key) => !arrays.some((one) => one.key === key));
  for (const { key, items } of arrays) {
    const note = `it is the array ${excerpt(key)}; the keys ${excerpt(others.join(', '))} are left out`;
    const columns = await stage(db, items, temporary);
    yield { part: key, columns, notes: others.length > 0 ? [...notes, note] : notes };
  }
};
