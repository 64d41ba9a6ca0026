import { ToolError, messageOf } from '@plugdeck/core';
import { WorkerPool, WorkerStopped } from '@plugdeck/core/process';
import type { FileAddress } from '../address.ts';
import type { SourceSettings } from '../config.ts';
import type { Engine, Snapshot } from '../engine.ts';
import { OutcomeUnknown, TimedOut } from '../errors.ts';
import { DIALECTS } from '../sql/dialects.ts';
import { changesRows, checkStatement, placeholdersOf } from '../sql/statement.ts';
import { type Token, is } from '../sql/tokens.ts';
import { MEMORY_MB } from './memory-limit.ts';
import type { SqliteJob } from './run.ts';

export { catalog } from './catalog.ts';

/** `sql` with its double quotes as backticks, which cannot make a string. Nothing if it has none. */
function withBackticks(sql: string, tokens: readonly Token[]) {
  const names = tokens.filter(({ start }) => sql[start] === '"');
  if (names.length === 0) return undefined;
  const parts = names.map(
    ({ text, start }, at) =>
      `${sql.slice(names[at - 1]?.end ?? 0, start)} \`${text.replaceAll('`', '``')}\` `,
  );
  return parts.join('') + sql.slice(names.at(-1)?.end);
}

/** A SQLite file. Statements run in child processes, as only a process can be stopped midway. */
export function open({ path }: FileAddress, settings: SourceSettings, worker: URL): Engine {
  const { timeoutSeconds, connections } = settings;
  const pool = new WorkerPool<SqliteJob, Snapshot>({ file: worker, size: connections });
  const timeoutMs = timeoutSeconds * 1000;

  function explain(error: unknown) {
    if (!(error instanceof WorkerStopped) || error.reason === 'busy') return error;
    if (error.reason === 'timeout') return new TimedOut(timeoutSeconds);
    return new ToolError(
      `The statement crashed or needed over ${MEMORY_MB} MB of memory. Select less at a time.`,
    );
  }

  return {
    close: () => pool.close(),
    async run(job, signal) {
      const tokens = job.mode === 'catalog' ? [] : checkStatement(job, DIALECTS.sqlite);
      const input = {
        ...job,
        path,
        placeholders: placeholdersOf(tokens),
        strictSql: withBackticks(job.sql, tokens),
      };
      try {
        const snapshot = await pool.run(input, { signal, timeoutMs });
        // ALTER TABLE has the columns of a query that SQLite runs to check the rows.
        if (is(tokens[0], 'alter')) snapshot.columns = [];
        // After DDL, SQLite's count is that of its own bookkeeping.
        return changesRows(tokens) ? snapshot : { ...snapshot, changed: undefined };
      } catch (cause) {
        const error = explain(cause);
        if (job.mode !== 'write' || (error === cause && !signal.aborted)) throw error;
        // A killed writer leaves a journal, and no reader can open the file until it is rolled back.
        const recovery = { ...job, path, sql: 'SELECT 1', params: [], placeholders: [] };
        await pool.run(recovery, { timeoutMs: Math.max(timeoutMs, 30_000) }).catch(() => {});
        throw new OutcomeUnknown(messageOf(error));
      }
    },
  };
}
