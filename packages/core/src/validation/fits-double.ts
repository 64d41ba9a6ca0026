const significant = (literal: string) =>
  /[1-9](?:\d*[1-9])?/.exec(literal.replace(/e.*|\./gi, ''))?.[0];

/** Whether a decimal number's text survives becoming a double. The console's page imports this too. */
export function fitsDouble(literal: string): boolean {
  const value = Number(literal);
  if (/^[+-]?\d+$/.test(literal)) return Number.isSafeInteger(value);
  return Number.isFinite(value) && significant(literal) === significant(String(value));
}
