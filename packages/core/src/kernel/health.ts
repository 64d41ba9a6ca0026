import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import type { Deck, Finding } from '../plugin/deck.ts';
import { messageOf } from '../plugin/tool-error.ts';
import type { Secrets } from './secrets.ts';

/** A plugin's health check. */
export type Check = Parameters<Deck['onCheck']>[0];

const DEADLINE_MS = 15_000;

function asFindings(value: unknown): Finding[] {
  const finding = z.object({ ok: z.boolean(), message: z.string(), fix: z.string().optional() });
  const { data } = z.array(finding).safeParse(value);
  if (!data) throw new TypeError('A health check must return a list of { ok, message, fix? }.');
  return data;
}

/** Runs a check to its findings, whatever it does. */
export async function runCheck(check: Check, secrets: Secrets): Promise<Finding[]> {
  const done = new AbortController();
  const late: Finding[] = [{ ok: false, message: `No answer within ${DEADLINE_MS / 1000} s.` }];
  const findings = await Promise.race([
    delay(DEADLINE_MS, late, { signal: done.signal }),
    Promise.resolve(done.signal).then(check).then(asFindings),
  ]).catch((error: unknown): Finding[] => [{ ok: false, message: messageOf(error) }]);
  done.abort();
  return findings.map(({ ok, message, fix }) => ({
    ok,
    message: secrets.redact(message),
    ...(fix && { fix: secrets.redact(fix) }),
  }));
}
