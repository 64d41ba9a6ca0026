import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isExactNumber } from '@plugdeck/core';
import { StartupError, isRecord, readTextFile } from '@plugdeck/core/host';
import * as z from 'zod';

/** The version that is written. Version 1 is the same, with only instructions and tools. */
export const LOCK_VERSION = 2;

const named = z.array(z.looseObject({ name: z.string() }));
const addressed = z.array(z.looseObject({ uri: z.string() }));

const serverSchema = z.object({
  instructions: z.string().optional(),
  tools: named,
  prompts: named.optional(),
  views: addressed.optional(),
  skills: addressed.optional(),
});

const lockSchema = z.object({
  version: z.literal([1, LOCK_VERSION]),
  servers: z.record(z.string(), serverSchema),
});

/** What the user has approved of one server. A list that is absent is not locked. */
export type Approved = z.output<typeof serverSchema>;

/** The same for each server, by name. */
export interface Lock {
  version: number;
  servers: Map<string, Approved>;
}

const NOUNS = { tools: '', prompts: 'prompt ', views: 'view ', skills: 'skill ' };
type Kind = keyof typeof NOUNS;
const KINDS = Object.keys(NOUNS) as Kind[];

type Pin = { name?: unknown; uri?: unknown };

const keyOf = (kind: Kind, { name, uri }: Pin) =>
  String(kind === 'tools' || kind === 'prompts' ? name : uri);

/** Where the lock of a config in this folder is. */
export const lockPath = (folder: string) => join(folder, 'plugdeck.lock.json');

const lockedForms = new WeakMap<object, unknown>();

/** An item as it reads back from the file, where every number is a double. */
const asLocked = (item: object) =>
  lockedForms.getOrInsertComputed(item, () =>
    JSON.parse(
      JSON.stringify(item, (_, value) => (isExactNumber(value) ? Number(value.rawJSON) : value)),
    ),
  );

const byKey = (kind: Kind, items: Pin[] = []) =>
  new Map(items.map((item) => [keyOf(kind, item), asLocked(item)]));

/** The lock, if there is one. */
export function readLock(path: string): Lock | undefined {
  if (!existsSync(path)) return undefined;
  const text = readTextFile(path);
  let data: unknown;
  try {
    data = JSON.parse(text);
    const { version, servers } = lockSchema.parse(data);
    return { version, servers: new Map(Object.entries(servers)) };
  } catch {
    throw new StartupError(
      isRecord(data) && Number(data.version) > LOCK_VERSION
        ? `${path} is from a newer Plugdeck. Update this one.`
        : `${path} is damaged. Restore it, or delete it and run "plugdeck lock".`,
    );
  }
}

/** The text of a lock, in an order that keeps its history readable. */
export function lockText({ version, servers }: Lock): string {
  const sorted = <Value>(map: Map<string, Value>) => [...map].sort(([a], [b]) => (a < b ? -1 : 1));
  const written = sorted(servers).map(([name, server]) => {
    const lists = KINDS.filter((kind) => server[kind]).map((kind) => [
      kind,
      sorted(byKey(kind, server[kind])).map(([, item]) => item),
    ]);
    return [name, { instructions: server.instructions, ...Object.fromEntries(lists) }];
  });
  return `${JSON.stringify({ version, servers: Object.fromEntries(written) }, null, 2)}\n`;
}

/** What the lock says of a server. Of one that it lacks, it approves nothing that it covers. */
const recordOf = ({ version, servers }: Lock, server: string): Approved =>
  servers.get(server) ?? { tools: [], ...(version > 1 && { prompts: [], views: [], skills: [] }) };

/** What of one server may be served. */
export type Approval = ReturnType<typeof approvalOf>;

/** Without a lock, all of it may. */
export function approvalOf(lock: Lock | undefined, server: string) {
  const record = lock && recordOf(lock, server);
  const pins = new Map<Kind, Map<string, unknown>>();
  const covers = (kind: Kind) => record?.[kind] !== undefined;
  const pinned = (kind: Kind, item: Pin) =>
    pins.getOrInsertComputed(kind, () => byKey(kind, record?.[kind])).get(keyOf(kind, item));
  return {
    covers,
    item: (kind: Kind, item: Pin) =>
      !covers(kind) || isDeepStrictEqual(pinned(kind, item), asLocked(item)),
    instructions: (text: string) => !record || record.instructions === text,
  };
}

// Invisible characters are a known way to hide instructions from the person who approves them.
const show = (value: unknown) =>
  (JSON.stringify(value) ?? 'nothing').replace(
    /[\p{C}\p{Zl}\p{Zp}\p{Variation_Selector}]/gu,
    (one) => `\\u{${one.codePointAt(0)?.toString(16)}}`,
  );

function fieldChanges(old: unknown, now: unknown, path: string[]): string[] {
  if (isDeepStrictEqual(old, now)) return [];
  if (Array.isArray(old) && Array.isArray(now) && old.length === now.length && old.every(isRecord))
    return old.flatMap((one, at) => fieldChanges(one, now[at], [...path, String(at)]));
  if (!isRecord(old) || !isRecord(now)) {
    return [
      `    ${show(path.join('.')).slice(1, -1)}`,
      `      - ${show(old)}`,
      `      + ${show(now)}`,
    ];
  }
  const keys = new Set([...Object.keys(old), ...Object.keys(now)]);
  return [...keys].flatMap((key) => fieldChanges(old[key], now[key], [...path, key]));
}

function listChanges(server: string, kind: Kind, old?: Pin[], now?: Pin[]): string[] {
  const [before, after] = [byKey(kind, old), byKey(kind, now)];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((key) => {
    const [was, is] = [before.get(key), after.get(key)];
    const title = `${server}: ${NOUNS[kind]}${show(key).slice(1, -1)}`;
    if (!is) return [`- ${title} is gone`];
    if (!was) return [`+ ${title} is new`, `    ${show(is)}`];
    const changes = fieldChanges(was, is, []);
    return changes.length > 0 ? [`~ ${title} has changed`, ...changes] : [];
  });
}

/** How two locks differ in what the older one covers, as lines for a person. */
export function differences(old: Lock, now: Lock): string[] {
  return [...new Set([...old.servers.keys(), ...now.servers.keys()])].flatMap((server) => {
    const [before, after] = [recordOf(old, server), recordOf(now, server)];
    const items = KINDS.filter((kind) => before[kind]).flatMap((kind) =>
      listChanges(server, kind, before[kind], after[kind]),
    );
    const told = fieldChanges(before.instructions, after.instructions, ['instructions']);
    return told.length > 0 ? [`~ ${server} has changed`, ...told, ...items] : items;
  });
}
