import { type BigIntStats, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, parse, sep } from 'node:path';
import { ToolError } from '@plugdeck/core';
import { uniqueNames } from './names.ts';

const FORMATS = {
  csv: 'csv',
  tsv: 'csv',
  xlsx: 'workbook',
  xlsm: 'workbook',
  xls: 'workbook',
  ods: 'workbook',
  parquet: 'parquet',
  json: 'json',
  jsonl: 'jsonl',
  ndjson: 'jsonl',
} as const;

/** A folder may hold this many data files. */
export const MAX_FILES = 2000;

/** A file of a source, as it is now. */
export interface DataFile {
  /** The name of its table, or what the names of its tables begin with. */
  table: string;
  fileName: string;
  path: string;
  format: (typeof FORMATS)[keyof typeof FORMATS];
  /** Differs once the file was written to or replaced. */
  version: string;
}

const formatByExtension = new Map(Object.entries(FORMATS));
const extensionOf = (name: string) => parse(name).ext.slice(1).toLowerCase();
const stemOf = (name: string) => parse(name).name.normalize();
const statsOf = (path: string) => statSync(path, { bigint: true, throwIfNoEntry: false });

function dataFile(path: string, fileName: string, stats: BigIntStats): DataFile {
  return {
    table: stemOf(fileName),
    fileName,
    path,
    format: formatByExtension.get(extensionOf(fileName)) ?? 'csv',
    version: [path, stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join(),
  };
}

/** Where a link leads, if that is inside the folder. */
function targetWithin(folder: string, link: string) {
  try {
    const target = realpathSync(link);
    return target.startsWith(folder + sep) ? target : undefined;
  } catch {
    return undefined;
  }
}

function filesIn(folder: string) {
  const entries = readdirSync(folder, { withFileTypes: true })
    // Excel keeps a "~$" file beside a workbook while that is open.
    .filter(({ name }) => formatByExtension.has(extensionOf(name)) && !/^(?:\.|~\$)/.test(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  if (entries.length > MAX_FILES) {
    throw new ToolError(`The folder has over ${MAX_FILES} data files. Serve a smaller one.`);
  }
  return entries.flatMap((entry) => {
    const listed = join(folder, entry.name);
    const path = entry.isSymbolicLink() ? targetWithin(folder, listed) : listed;
    const stats = path && statsOf(path);
    return stats && stats.isFile() ? dataFile(path, entry.name, stats) : [];
  });
}

/** The data files at `path`, which is a folder or one file. */
export function listFiles(path: string): DataFile[] {
  const stats = statsOf(path);
  if (stats?.isFile()) return [dataFile(realpathSync(path), parse(path).base, stats)];
  if (!stats?.isDirectory()) {
    throw new ToolError(`There is no file or folder at ${path}. Check the source's url.`);
  }
  const files = filesIn(realpathSync(path));
  const namesakes = Map.groupBy(files, ({ table }) => table.toLowerCase());
  const names = uniqueNames(
    files.map(({ table, fileName }) =>
      namesakes.get(table.toLowerCase())?.length === 1
        ? table
        : `${table}_${extensionOf(fileName)}`,
    ),
  );
  return files.map((file, at) => ({ ...file, table: names[at] ?? file.table }));
}
