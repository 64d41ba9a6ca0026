import * as z from 'zod';

const count = (fallback: number, meaning: string) =>
  z.int().positive().default(fallback).describe(meaning);
// Timers overflow at about 24 days.
const seconds = (fallback: number, meaning: string) =>
  z.number().positive().max(2_000_000).default(fallback).describe(meaning);

const MB = 1024 * 1024;

/** The `limits` key of the config. */
export const limitsSchema = z.strictObject({
  messageBytes: count(4 * MB, 'Size of one HTTP body or stdio line.'),
  nesting: count(64, 'Depth of the JSON in one message.'),
  values: count(100_000, 'JSON values in one message from a client.'),
  resultBytes: count(
    32 * MB,
    'Text and binary content in one result, and unread data on a stream.',
  ),
  unreadBytes: count(256 * MB, 'Output that clients have not read yet, over all of them.'),
  callSeconds: seconds(60, 'Running time of one call, unless its tool sets another.'),
  taskAfterSeconds: z
    .number()
    .min(0)
    .max(2_000_000)
    .default(20)
    .describe('When a running call becomes a task, if its client takes tasks.'),
  taskSeconds: seconds(3600, 'Running time of one task.'),
  tasks: count(1000, 'Tasks that run or are kept, over all callers.'),
  taskBytes: count(128 * MB, 'The results of those tasks.'),
  concurrentCalls: count(1000, 'Calls running at once, over all callers.'),
  questionSeconds: seconds(600, 'How long a question to the user stays open.'),
  pageSize: count(1000, 'Entries in one page of a list.'),
  listCacheSeconds: z.int().min(0).default(0).describe('How long a client may cache a list.'),
  sessions: count(10_000, 'Open sessions and event streams over HTTP.'),
  sessionIdleSeconds: seconds(1800, 'How long a session lives with no request or open stream.'),
  replayBytes: count(64 * MB, 'Events kept so that a broken stream can resume, over all sessions.'),
  subscriptions: count(1000, 'Resources that one caller watches at once. Ten times this in all.'),
  isolatedProcesses: count(64, 'Processes of isolated servers, over all callers.'),
  handles: count(10_000, 'Cursors, long results and open questions kept between calls.'),
  handleBytes: count(128 * MB, 'Memory for those handles.'),
  handleSeconds: seconds(900, 'How long a handle is kept.'),
  shutdownSeconds: seconds(30, 'How long running calls get to finish after SIGTERM.'),
});

/** The server's bounds. */
export type Limits = z.output<typeof limitsSchema>;
