import { ToolError } from '@plugdeck/core/worker';

/** The statement ran for as long as its source allows. */
export class TimedOut extends ToolError {
  constructor(seconds: number) {
    super(
      `The statement was stopped at the time limit of ${seconds} s. Narrow it, or see its plan with EXPLAIN.`,
    );
  }
}

/** The server went away before it answered. */
export class ConnectionLost extends ToolError {
  constructor(cause: string) {
    super(`The connection to the database was lost (${cause}). The next call opens a new one.`);
  }
}

/** A write ended without the database's answer. */
export class OutcomeUnknown extends ToolError {
  constructor(cause: string) {
    super(`${cause} The change may or may not have been applied: check before you run it again.`);
  }
}

/** `what` could do more than read. */
export class NotReadOnly extends ToolError {
  constructor(what: string, advice = '') {
    super(`Refused, because queries are read-only: ${what}. ${advice}`.trimEnd());
  }
}
