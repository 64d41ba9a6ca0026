/** The name and type OID of each column in a RowDescription. */
export function parseFields(body: Buffer): { name: string; oid: number }[] {
  let at = 2;
  return Array.from({ length: body.readUInt16BE(0) }, () => {
    const end = body.indexOf(0, at);
    const field = { name: body.toString('utf8', at, end), oid: body.readUInt32BE(end + 7) };
    at = end + 19;
    return field;
  });
}

/** The fields of an ErrorResponse, by their one-letter codes. */
export type ServerError = Partial<Record<string, string>>;

const FIELD_CHARS = 2000;

/** Reads an ErrorResponse or a NoticeResponse, which may have been cut anywhere. */
export function parseError(body: Buffer): ServerError {
  const fields = body.toString().split('\0');
  return Object.fromEntries(
    fields.map((field) => [
      field.charAt(0),
      field.slice(1, FIELD_CHARS) + (field.length > FIELD_CHARS ? '…' : ''),
    ]),
  );
}

/** The server's own message, with its detail, hint and position. */
export function explainError(error: ServerError, sql: string): string {
  // The position counts code points, from 1.
  const near = () =>
    Array.from(sql)
      .slice(Number(error.P) - 1, Number(error.P) + 39)
      .join('');
  return [
    `${error.M} (SQLSTATE ${error.C})`,
    error.D && `Detail: ${error.D}`,
    error.H && `Hint: ${error.H}`,
    error.P && `Position ${error.P}: ${near() || 'the end'}`,
    error.W && `Context: ${error.W}`,
  ]
    .filter(Boolean)
    .join('\n');
}
