/** Whether a value is a JSON object. */
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** JSON for people to read. */
export const pretty = (value: unknown): string => JSON.stringify(value, null, 2);

/** Whether JavaScript would round this whole number. */
export const losesDigits = (text: string): boolean =>
  /^[+-]?\d+$/.test(text) && !Number.isSafeInteger(Number(text));

/** `JSON.parse`, but it throws rather than round a long whole number, such as an id. */
export const parseExactly = (text: string): unknown =>
  JSON.parse(text, (_, value: unknown, context?: { source?: string }) => {
    const source = context?.source ?? String(value);
    if (typeof value !== 'number' || !losesDigits(source)) return value;
    throw new RangeError(`${source} has too many digits to send exactly. Put it in quotes.`);
  });
