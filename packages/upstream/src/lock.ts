import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Tool } from '@modelcontextprotocol/server';
import { isExactNumber } from '@plugdeck/core';
import { StartupError, isRecord, readTextFile } from '@plugdeck/core/host';
import * as z from 'zod';

/** What the user has approved of one server, as that server gave it. */
export interface Approved {
  instructions?: string;
  tools: Map<string, unknown>;
}

/** The same for each server, by name. */
export type Lock = Map<string, Approved>;

const VERSION = 1;

const lockSchema = z.object({
  version: z.literal(VERSION),
  servers: z.record(
    z.string(),
    z.object({
      instructions: z.string().optional(),
      tools: z.array(z.looseObject({ name: z.string() })),
    }),
  ),
});

/** Where the lock of a config in this folder is. */
export const lockPath = (folder: string) => join(folder, 'plugdeck.lock.json');

const lockedForms = new WeakMap<object, unknown>();

/** A tool as it reads back from the file, where every number is a double. */
const asLocked = (tool: object) =>
  lockedForms.getOrInsertComputed(tool, () =>
    JSON.parse(
      JSON.stringify(tool, (_, value) => (isExactNumber(value) ? Number(value.rawJSON) : value)),
    ),
  );

/** Tools by name. */
export const byName = (tools: { name: string }[]) =>
  new Map<string, unknown>(tools.map((tool) => [tool.name, asLocked(tool)]));

/** The lock, if there is one. */
export function readLock(path: string): Lock | undefined {
  if (!existsSync(path)) return undefined;
  const text = readTextFile(path);
  let data: unknown;
  try {
    data = JSON.parse(text);
    const { servers } = lockSchema.parse(data);
    return new Map(
      Object.entries(servers).map(([name, one]) => [name, { ...one, tools: byName(one.tools) }]),
    );
  } catch {
    throw new StartupError(
      isRecord(data) && Number(data.version) > VERSION
        ? `${path} is from a newer Plugdeck. Update this one.`
        : `${path} is damaged. Restore it, or delete it and run "plugdeck lock".`,
    );
  }
}

/** The text of a lock, in an order that keeps its history readable. */
export function lockText(lock: Lock): string {
  const sorted = <Value>(map: Map<string, Value>) => [...map].sort(([a], [b]) => (a < b ? -1 : 1));
  const servers = sorted(lock).map(([name, { instructions, tools }]) => [
    name,
    { instructions, tools: sorted(tools).map(([, tool]) => tool) },
  ]);
  return `${JSON.stringify({ version: VERSION, servers: Object.fromEntries(servers) }, null, 2)}\n`;
}

/** What of one server may be served. */
export type Approval = ReturnType<typeof approvalOf>;

/** Without a lock, all of it may. */
export const approvalOf = (lock: Lock | undefined, server: string) => ({
  tool: (tool: Tool) =>
    !lock || isDeepStrictEqual(lock.get(server)?.tools.get(tool.name), asLocked(tool)),
  instructions: (text: string) => !lock || lock.get(server)?.instructions === text,
});

// Invisible characters are a known way to hide instructions from the person who approves them.
const show = (value: unknown) =>
  (JSON.stringify(value) ?? 'nothing').replace(
    /[\p{C}\p{Zl}\p{Zp}\p{Variation_Selector}]/gu,
    (one) => `\\u{${one.codePointAt(0)?.toString(16)}}`,
  );

function fieldChanges(old: unknown, now: unknown, path: string[]): string[] {
  if (isDeepStrictEqual(old, now)) return [];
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

/** How two locks differ, as lines for a person. */
export function differences(old: Lock, now: Lock): string[] {
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((server) => {
    const [before, after] = [old.get(server), now.get(server)];
    const names = new Set([...(before?.tools.keys() ?? []), ...(after?.tools.keys() ?? [])]);
    const tools = [...names].flatMap((name) => {
      const [was, is] = [before?.tools.get(name), after?.tools.get(name)];
      const title = `${server}: ${show(name).slice(1, -1)}`;
      if (!is) return [`- ${title} is gone`];
      if (!was) return [`+ ${title} is new`, `    ${show(is)}`];
      const changes = fieldChanges(was, is, []);
      return changes.length > 0 ? [`~ ${title} has changed`, ...changes] : [];
    });
    const told = fieldChanges(before?.instructions, after?.instructions, ['instructions']);
    return told.length > 0 ? [`~ ${server} has changed`, ...told, ...tools] : tools;
  });
}
