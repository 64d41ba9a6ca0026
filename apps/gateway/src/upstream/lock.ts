import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Tool } from '@modelcontextprotocol/server';
import { StartupError, isRecord, readTextFile } from '@plugdeck/core/host';
import * as z from 'zod';

/** The tools that the user has approved, as their servers list them. */
export type Lock = Map<string, Map<string, unknown>>;

const VERSION = 1;

const lockSchema = z.object({
  version: z.literal(VERSION),
  servers: z.record(z.string(), z.array(z.looseObject({ name: z.string() }))),
});

/** Where the lock of a config in this folder is. */
export const lockPath = (folder: string) => join(folder, 'plugdeck.lock.json');

/** Tools by name. */
export const byName = (tools: { name: string }[]) =>
  new Map<string, unknown>(tools.map((tool) => [tool.name, tool]));

/** The lock, if there is one. */
export function readLock(path: string): Lock | undefined {
  if (!existsSync(path)) return undefined;
  const text = readTextFile(path);
  let data: unknown;
  try {
    data = JSON.parse(text);
    const { servers } = lockSchema.parse(data);
    return new Map(Object.entries(servers).map(([name, tools]) => [name, byName(tools)]));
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
  const servers = sorted(lock).map(([name, tools]) => [
    name,
    sorted(tools).map(([, tool]) => tool),
  ]);
  return `${JSON.stringify({ version: VERSION, servers: Object.fromEntries(servers) }, null, 2)}\n`;
}

/** Whether a tool may be served. Without a lock, every one may. */
export const approves = (lock: Lock | undefined, server: string, tool: Tool) =>
  !lock || isDeepStrictEqual(lock.get(server)?.get(tool.name), tool);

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
    return [...new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])].flatMap((name) => {
      const [was, is] = [before?.get(name), after?.get(name)];
      const title = `${server}: ${show(name).slice(1, -1)}`;
      if (!is) return [`- ${title} is gone`];
      if (!was) return [`+ ${title} is new`, `    ${show(is)}`];
      const changes = fieldChanges(was, is, []);
      return changes.length > 0 ? [`~ ${title} has changed`, ...changes] : [];
    });
  });
}
