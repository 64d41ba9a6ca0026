import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { StartupError } from '../kernel/startup-error.ts';
import { messageOf } from '../plugin/tool-error.ts';
import { isRecord } from '../validation/json-schema.ts';

/** A config as it was written. */
export interface ConfigFile {
  /** Where it is, or would be. */
  path: string;
  exists: boolean;
  /** Where its relative paths start. */
  folder: string;
  data: Record<string, unknown>;
}

const DEEPEST = 64;

// What comes along when a config is pasted from a chat or a web page.
const HINTS: [RegExp, string][] = [
  [/`/, '. Remove the ``` lines'],
  [/['‘’“”]/, '. Use straight double quotes'],
  [/[\u00a0\u3000，：]/, '. Retype this full-width or non-breaking character'],
];

/** The user's own folder for Plugdeck's files. */
export const userFolder = () => envPaths('plugdeck', { suffix: '' }).config;

/** The text of a file that a person saved, without its BOM. */
export function readTextFile(path: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const cause =
      error instanceof TypeError ? 'It is not UTF-8 text; save it as UTF-8.' : messageOf(error);
    throw new StartupError(`Cannot read ${path}. ${cause}`);
  }
}

/** JSON with comments and trailing commas. An empty file is an empty object. */
export function parseJsonc(text: string, path: string): Record<string, unknown> {
  const mistake = (offset: number, what: string) => {
    const lines = text.slice(0, offset).split(/\r\n?|\n/);
    const column = (lines.at(-1)?.length ?? 0) + 1;
    return new StartupError(`${path}, line ${lines.length}, column ${column}: ${what}.`);
  };
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw mistake(0, `nested over ${DEEPEST} levels deep`);
  }
  const [first] = errors;
  if (first) {
    const what = printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    const hint = /escape|unicode/.test(what)
      ? '. Write \\\\ or / in a path'
      : (HINTS.find(([sign]) => sign.test(text.charAt(first.offset)))?.[1] ?? '');
    throw mistake(first.offset, `not valid JSON: ${what}${hint}`);
  }

  const valueOf = ({ type, value, children = [], offset }: Node, depth: number): unknown => {
    if (depth > DEEPEST) throw mistake(offset, `nested over ${DEEPEST} levels deep`);
    if (type === 'array') return children.map((child) => valueOf(child, depth + 1));
    if (type !== 'object') return value;
    const entries = new Map<string, unknown>();
    for (const { children: [key, child] = [] } of children) {
      if (!key || !child) continue;
      // JSON would keep the last one, and lose the other in silence.
      if (entries.has(key.value))
        throw mistake(key.offset, `"${key.value}" is set twice. Keep one`);
      entries.set(key.value, valueOf(child, depth + 1));
    }
    return Object.fromEntries(entries);
  };
  const data = tree ? valueOf(tree, 0) : {};
  if (!isRecord(data)) throw mistake(0, 'the file must hold one object, in { }');
  return data;
}

/**
 * Reads the config that the flag or `PLUGDECK_CONFIG` names, else the user's own. Never one from the
 * working directory: a config can start programs, and clients launch servers in untrusted folders.
 */
export function readConfigFile(flag?: string, env = process.env): ConfigFile {
  const named = flag ?? (env.PLUGDECK_CONFIG || undefined);
  const path = resolve(named ?? join(userFolder(), 'plugdeck.json'));
  const exists = existsSync(path);
  if (!exists && named !== undefined) {
    throw new StartupError(`No config at ${path}. Check --config or PLUGDECK_CONFIG.`);
  }
  return {
    path,
    exists,
    folder: dirname(path),
    data: exists ? parseJsonc(readTextFile(path), path) : {},
  };
}
