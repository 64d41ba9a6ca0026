import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import type { Deck, Finding } from '../plugin/deck.ts';
import { messageOf } from '../plugin/tool-error.ts';
import type { Secrets } from './secrets.ts';

/** A plugin's health check. */
export interface Check {
  run: Parameters<Deck['onCheck']>[0];
  name?: string;
}

const DEADLINE_MS = 15_000;

function asFindings(value: unknown): Finding[] {
  const finding = z.object({ ok: z.boolean(), message: z.string(), fix: z.string().optional() });
  const { data } = z.array(finding).safeParse(value);
  if (!data) throw new TypeError('A health check must return a list of { ok, message, fix? }.');
  return data;
}

/** Runs a check. One that hangs or throws gives a failed finding under its name. */
export async function runCheck({ run, name }: Check, secrets: Secrets): Promise<Finding[]> {
  const done = new AbortController();
  const failed = (why: string): Finding[] => [
    { ok: false, message: name ? `${name}: ${why}` : why },
  ];
  const findings = await Promise.race([
    delay(DEADLINE_MS, failed(`No answer within ${DEADLINE_MS / 1000} s.`), {
      signal: done.signal,
    }),
    Promise.resolve(done.signal).then(run).then(asFindings),
  ]).catch((error: unknown) => failed(messageOf(error)));
  done.abort();
  return findings.map(({ ok, message, fix }) => ({
    ok,
    message: secrets.redact(message),
    ...(fix && { fix: secrets.redact(fix) }),
  }));
}
