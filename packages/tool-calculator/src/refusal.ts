import { ToolError } from '@plugdeck/core/worker';

/** Ends the calculation with a message for the caller. */
export function refuse(message: string): never {
  throw new ToolError(message);
}

/** The working precision is too low to go on. The calculation starts again with more. */
export class Undecided extends Error {}

/** An exact value would be too large to keep, so it must be approximated. */
export class TooLarge extends Error {}
