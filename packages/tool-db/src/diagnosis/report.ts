import { ToolError, fenced, messageOf, structured } from '@plugdeck/core';
import type { Requester, Source } from '../source.ts';
import type { Topic } from './topic.ts';

const LISTED = 10;
const LINE_CHARS = 400;
// A topic can wait for the very lock that another one reports, so each has a limit of its own.
const TOPIC_SECONDS = 10;
const TOTAL_SECONDS = 25;

const TOPICS: Partial<Record<Source['kind'], () => Promise<{ topics: Topic[] }>>> = {
  postgres: () => import('./postgres.ts'),
  mysql: () => import('./mysql.ts'),
  sqlite: () => import('./sqlite.ts'),
};

interface Section {
  topic: string;
  /** Never `ok` for what could not be seen whole. */
  status: 'problem' | 'info' | 'ok' | 'unknown';
  findings: string[];
  advice?: string;
  notSeen: string[];
}

function shortened(findings: readonly string[]) {
  const shown = findings.slice(0, LISTED).map((line) => line.slice(0, LINE_CHARS).toWellFormed());
  return findings.length > LISTED ? [...shown, `and ${findings.length - LISTED} more`] : shown;
}

async function examine(
  topic: Topic,
  source: Source,
  call: Requester,
  deadline: AbortSignal,
): Promise<Section> {
  const limit = AbortSignal.timeout(TOPIC_SECONDS * 1000);
  const signal = AbortSignal.any([call.signal, deadline, limit]);
  const { select } = await source.schema({ caller: call.caller, signal });
  let findings: string[] = [];
  let notSeen: string[];
  try {
    findings = shortened(await topic.find(select));
    notSeen = shortened((await topic.blindSpots?.(select)) ?? []);
  } catch (error) {
    call.signal.throwIfAborted();
    const late = limit.aborted || deadline.aborted;
    notSeen = late ? ['There was no answer in time.'] : messageOf(error).split('\n', 1);
  }
  const section = { topic: topic.title, findings, notSeen };
  if (findings.length === 0) return { ...section, status: notSeen.length > 0 ? 'unknown' : 'ok' };
  return { ...section, status: topic.informs ? 'info' : 'problem', advice: topic.advice };
}

function textOf(heading: string, sections: readonly Section[]) {
  const having = (status: Section['status']) =>
    sections.filter((section) => section.status === status);
  const found = [...having('problem'), ...having('info')].map(
    ({ topic, status, findings, advice = '' }) =>
      `## ${status === 'problem' ? 'Problem: ' : ''}${topic}\n${fenced(findings.join('\n'))}\n${advice}`.trimEnd(),
  );
  const clean = having('ok').map(({ topic }) => topic);
  const gaps = sections.flatMap(({ topic, notSeen }) => notSeen.map((why) => `${topic}: ${why}`));
  return [
    heading,
    gaps.length > 0 && `## Not seen, so unknown\n${fenced(gaps.join('\n'))}`,
    ...found,
    clean.length > 0 && `## Checked, and nothing found\n${clean.join('; ')}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** What is slow or unhealthy in a source, and what its login could not see. */
export async function diagnose(source: Source, call: Requester) {
  const load = TOPICS[source.kind];
  if (!load)
    throw new ToolError(
      `"${source.name}" is not a database, so there is nothing to check. describe_database names the files that cannot be read.`,
    );
  const deadline = AbortSignal.timeout(TOTAL_SECONDS * 1000);
  const { version } = await (await source.schema(call)).login();
  const sections: Section[] = [];
  for (const topic of (await load()).topics)
    sections.push(await examine(topic, source, call, deadline));
  const note = [`Source ${source.label}, ${version}.`, source.warning].filter(Boolean).join(' ');
  return structured(textOf(note, sections), { note, sections });
}
