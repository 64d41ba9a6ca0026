import assert from 'node:assert';
import { ToolError, messageOf } from '@plugdeck/core';
import { WorkerPool, WorkerStopped } from '@plugdeck/core/process';
import type { FileAddress } from '../address.ts';
import type { SourceSettings } from '../config.ts';
import type { Engine, Job, WriteResult, Writer } from '../engine.ts';
import { OutcomeUnknown, TimedOut } from '../errors.ts';
import { DIALECTS } from '../sql/dialects.ts';
import { checkScript } from '../sql/script.ts';
import { checkStatement, placeholdersOf } from '../sql/statement.ts';
import { is, tokenize } from '../sql/tokens.ts';
import { MEMORY_MB } from './memory-limit.ts';
import type { SqliteJob } from './run.ts';

export { catalog } from './catalog.ts';

const RECOVERY_MS = 30_000;

/** A SQLite file. Statements run in child processes, as only a process can be stopped midway. */
export function open({ path }: FileAddress, settings: SourceSettings, worker: URL): Engine {
  const { timeoutSeconds, write: mayRecover } = settings;
  // The source's queue bounds the number of processes.
  const pool = new WorkerPool<SqliteJob, WriteResult>({ file: worker, size: Infinity });
  const timeoutMs = timeoutSeconds * 1000;

  function explain(error: unknown) {
    if (!(error instanceof WorkerStopped) || error.reason === 'busy') return error;
    if (error.reason === 'timeout') return new TimedOut(timeoutSeconds);
    return new ToolError(
      `The statement crashed or needed over ${MEMORY_MB} MB of memory. Select less at a time.`,
    );
  }

  async function read(job: Job, limits: { signal?: AbortSignal; timeoutMs: number }) {
    const { mode, sql, params, caps } = job;
    const tokens =
      mode === 'catalog'
        ? tokenize(sql, DIALECTS.sqlite.lexicon)
        : checkStatement(job, DIALECTS.sqlite);
    const query = { sql, params, tokens, placeholders: placeholdersOf(tokens) };
    const {
      results: [snapshot],
    } = await pool.run({ path, query, caps, mayRecover }, limits);
    assert(snapshot);
    return { ...snapshot, plan: is(tokens[0], 'explain') && is(tokens[1], 'query') };
  }

  const writerOf = (file: string): Writer => ({
    check: async (request) => checkScript(request, DIALECTS.sqlite),
    async run(transaction, signal) {
      try {
        return await pool.run({ path: file, transaction }, { signal, timeoutMs });
      } catch (cause) {
        const error = explain(cause);
        if (error === cause && !signal.aborted) throw error;
        // A killed writer leaves a journal, which read-only sources of the file cannot roll back.
        const { caps, mode } = transaction;
        const recovery = {
          mode: 'catalog',
          sql: 'PRAGMA schema_version',
          params: [],
          caps,
        } as const;
        await read(recovery, { timeoutMs: Math.max(timeoutMs, RECOVERY_MS) }).catch(() => {});
        throw mode === 'commit' ? new OutcomeUnknown(messageOf(error)) : error;
      }
    },
  });

  return {
    close: () => pool.close(),
    run: (job, signal) =>
      read(job, { signal, timeoutMs }).catch((error: unknown) => Promise.reject(explain(error))),
    writer: path === undefined ? undefined : writerOf(path),
  };
}
