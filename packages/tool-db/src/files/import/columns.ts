import type { DuckDBConnection } from '@duckdb/node-api';
import { textRows } from '../duckdb.ts';
import { literal } from '../names.ts';
import {
  DATES,
  INEXACT,
  MISSING,
  PLAIN_NUMBER,
  type Reading,
  typeForDigits,
  matching,
  readingsFor,
} from './readings.ts';

/** How a column of the table `staged` is selected. */
export interface TypedColumn {
  sql: string;
  /** Goes on from the column's name: "is in €". */
  note?: string;
}

/** What the file's format says about its text. */
export interface Hints {
  /** 1.234 is known to have a decimal point. */
  decimalPoint?: boolean;
  /** The format has numbers and booleans of its own, so text can only hide a date. */
  onlyDates?: boolean;
}

/** What a whole column allows. */
interface Survey {
  column: string;
  reading?: Reading;
  /** Another reading that fits every value, and makes something else of `example`. */
  rival?: { reading: Reading; example: string };
  /** Whether the values rule out the other convention. */
  decisive?: boolean;
  note?: string;
}

const SAMPLE_ROWS = 300;
const MISSING_LIST = `(${MISSING.map(literal).join()})`;

/** A value as a note quotes it. */
export const excerpt = (text: string): string =>
  JSON.stringify(text.length > 60 ? `${text.slice(0, 60).toWellFormed()}…` : text);

async function valuesWhere(db: DuckDBConnection, column: string, condition: string, limit = 1) {
  const rows = await textRows(
    db,
    `SELECT ${column} FROM staged WHERE ${column} NOT IN ${MISSING_LIST} AND (${condition}) LIMIT ${limit}`,
  );
  return rows.map(([value]) => value ?? '');
}

/** An SQL condition for the values that cannot be read this way. */
export const misfits = (column: string, reading: Reading): string =>
  `NOT regexp_full_match(${column}, ${literal(reading.pattern)}) OR ${reading.value(column)} IS NULL`;

/** A value, anywhere in the column, that cannot be read this way. */
async function findMisfit(db: DuckDBConnection, column: string, reading: Reading) {
  const [misfit] = await valuesWhere(db, column, misfits(column, reading));
  return misfit;
}

async function findRival(db: DuckDBConnection, column: string, reading: Reading, all: Reading[]) {
  const { kind, convention } = reading;
  const others = all.filter((one) => one.kind === kind && one.convention !== convention);
  for (const other of others.filter((one) => convention && one.convention)) {
    if ((await findMisfit(db, column, other)) !== undefined) continue;
    const differs = `${reading.value(column)} <> ${other.value(column)}`;
    const [example] = await valuesWhere(db, column, differs);
    return example === undefined ? {} : { rival: { reading: other, example } };
  }
  return { decisive: true };
}

async function survey(db: DuckDBConnection, column: string, hints: Hints): Promise<Survey> {
  // The sample only saves work: it rules readings out, and never decides for one.
  const sample = await valuesWhere(db, column, 'true', SAMPLE_ROWS);
  if (sample.length === 0) return { column };
  const all = hints.onlyDates ? DATES : readingsFor(sample);
  const matches = all.map((reading) => matching(reading, sample).length);
  const possible = all.filter((_, at) => matches[at] === sample.length);
  for (const reading of possible) {
    if ((await findMisfit(db, column, reading)) !== undefined) continue;
    if (reading === PLAIN_NUMBER && hints.decimalPoint) return { column, reading, decisive: true };
    return { column, reading, ...(await findRival(db, column, reading, possible)) };
  }
  if (hints.onlyDates && matching(PLAIN_NUMBER, sample).length === sample.length) {
    return {
      column,
      note: 'is text, as the file quotes its numbers: cast it before you sort or compare',
    };
  }
  const most = Math.max(...matches);
  const nearest = possible.find(({ convention }) => convention) ?? all[matches.indexOf(most)];
  const misfit = nearest && most * 2 >= sample.length && (await findMisfit(db, column, nearest));
  // Digits with a leading zero are codes, for which text is right.
  if (!misfit || /^0\d+$/.test(misfit)) return { column };
  const note = `is text, as ${excerpt(misfit)} is not a ${nearest.kind} like its other values: convert it before you sort or compare`;
  return { column, note };
}

/** The narrowest type for numbers in plain form. */
export async function numberType(db: DuckDBConnection, numbers: string) {
  const [[digits, scale] = []] = await textRows(
    db,
    `SELECT max(if(point > 0, point - 1, size) + exponent), max(if(point > 0, size - point, 0) - exponent)
     FROM (SELECT strpos(n, '.') AS point, strpos(n, 'e') + strpos(n, 'E') AS e,
             if(e > 0, e - 1, strlen(n)) AS size, if(e > 0, n[e + 1:]::INTEGER, 0) AS exponent
           FROM (SELECT ltrim(${numbers}, '-') AS n FROM staged))`,
  );
  return typeForDigits(Math.max(Number(digits), 0), Math.max(Number(scale), 0));
}

async function select(db: DuckDBConnection, column: string, reading: Reading, why?: string) {
  const missing = `${column} IN ${MISSING_LIST}`;
  const [[count, marker] = []] = await textRows(
    db,
    `SELECT count(*), min(${column}) FROM staged WHERE ${missing}`,
  );
  const value = reading.value(marker ? `if(${missing}, NULL, ${column})` : column);
  const type = reading.kind === 'number' ? await numberType(db, value) : undefined;
  const nulls = marker && `has NULL for ${count} value(s) such as ${excerpt(marker)}`;
  const notes = [why, reading.note, type && INEXACT[type], nulls].filter(Boolean);
  return {
    sql: type ? `CAST(${value} AS ${type})` : value,
    note: notes.join(', and ') || undefined,
  };
}

/** Types the text columns of the table `staged`, from all of their values. */
export async function typeColumns(
  db: DuckDBConnection,
  columns: readonly string[],
  hints: Hints,
): Promise<Map<string, TypedColumn>> {
  const surveys: Survey[] = [];
  for (const column of columns) surveys.push(await survey(db, column, hints));
  // One file has one decimal mark. Its dates may well come from different systems.
  const marks = new Set(
    surveys.map(
      ({ reading, decisive }) => decisive && reading?.kind === 'number' && reading.convention,
    ),
  );

  async function decide({ column, reading, rival, note }: Survey): Promise<TypedColumn> {
    if (!reading) return { sql: column, note };
    // Between commas, "1,2" could also be a list.
    const unusual = hints.decimalPoint && reading.convention === 'a decimal comma';
    if (!rival)
      return select(db, column, reading, unusual ? 'is read with a decimal comma' : undefined);
    const [agreed, ...others] = [reading, rival.reading].filter((one) => marks.has(one.convention));
    if (agreed && others.length === 0) {
      return select(
        db,
        column,
        agreed,
        `is written as ${agreed.convention === 'a decimal point' ? '1,234.5' : '1.234,5'}, like the other columns`,
      );
    }
    const tool = reading.kind === 'date' ? 'strptime()' : 'replace() and a cast';
    return {
      sql: column,
      note: `is ambiguous, and left as text: ${excerpt(rival.example)} can be read with ${reading.convention} or with ${rival.reading.convention}. Ask which is meant, then convert it with ${tool}`,
    };
  }

  const typed = new Map<string, TypedColumn>();
  for (const one of surveys) typed.set(one.column, await decide(one));
  return typed;
}
