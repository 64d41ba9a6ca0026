import { ToolError } from '@plugdeck/core/worker';

/** An error that a database server answered with. */
export class SqlError extends ToolError {
  /** PostgreSQL's SQLSTATE, or MySQL's error number. */
  readonly code?: string | number;

  constructor(message: string, code?: string | number) {
    super(message);
    this.code = code;
  }
}

/** The statement ran for as long as its source allows. */
export class TimedOut extends ToolError {
  constructor(seconds: number) {
    super(
      `The statement was stopped at the time limit of ${seconds} s. Narrow it, or see its plan with EXPLAIN. The source's "timeoutSeconds" sets the limit.`,
    );
  }
}

/** The server went away before it answered. */
export class ConnectionLost extends ToolError {
  constructor(cause: string) {
    super(`The connection to the database was lost (${cause}). The next call opens a new one.`);
  }
}

/** A write ended without the database's answer, or could not be rolled back in full. */
export class OutcomeUnknown extends ToolError {
  constructor(cause: string) {
    super(`${cause} The write may have taken effect: check before you repeat it.`);
  }
}

/** `what` could do more than read. */
export class NotReadOnly extends ToolError {
  constructor(what: string, advice = '') {
    super(`Refused, because queries are read-only: ${what}. ${advice}`.trimEnd());
  }
}
