const BRAND = Symbol.for('plugdeck.ToolError');

/**
 * A failure that the caller may read. Name the cause and the next step. Any other error is logged
 * with an id, and the caller sees only that id.
 */
export class ToolError extends Error {
  override name = 'ToolError';
  readonly [BRAND] = true;
}

/** Recognises a `ToolError` from any copy of this package. */
export function isToolError(error: unknown): error is ToolError {
  return error instanceof Error && BRAND in error;
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  if (typeof error !== 'object' || error === null) return String(error);
  if ('message' in error && typeof error.message === 'string') return error.message;
  // Only its keys: the values may be a request with its secrets.
  return `An object was thrown, not an Error: { ${Object.keys(error).join(', ')} }`;
}
