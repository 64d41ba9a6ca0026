import { isRecord, pretty } from '../json.ts';
import { PlainText } from '../ui/plain-text.tsx';

const MOST_ROWS = 1000;
const MOST_COLUMNS = 50;
const DEEPEST = 2;

const cellText = (value: unknown) =>
  typeof value === 'string' ? value : value === undefined ? '' : JSON.stringify(value);

function Rows({ rows, columns }: { rows: Record<string, unknown>[]; columns: string[] }) {
  return (
    <>
      <div className="table" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map((column) => (
                <th key={column}>{column}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, MOST_ROWS).map((row, at) => (
              <tr key={at}>
                {columns.map((column) => {
                  const value = Object.hasOwn(row, column) ? row[column] : undefined;
                  return (
                    <td key={column} data-null={value === null}>
                      {cellText(value)}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > MOST_ROWS && (
        <p className="help">
          The first {MOST_ROWS.toLocaleString()} of {rows.length.toLocaleString()} rows. Copy takes
          them all.
        </p>
      )}
    </>
  );
}

const recordsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);

/** The keys of a record or a list of records. There are none unless they make a fair table. */
function columnsOf(value: unknown) {
  const records = recordsOf(value);
  const keys = records.every(isRecord) ? records.flatMap(Object.keys) : [];
  const columns = [...new Set(keys)];
  const mostlyEmpty = keys.length * 4 < records.length * columns.length;
  return mostlyEmpty || columns.length > MOST_COLUMNS ? [] : columns;
}

/** Whether `DataView` draws this as a table, or as named values. */
export const isTabular = (value: unknown): value is object => columnsOf(value).length > 0;

/** A JSON value: a list of records as a table, a record as named values, the rest as JSON. */
export function DataView({ value, depth = 0 }: { value: unknown; depth?: number }) {
  if (typeof value !== 'object' || value === null) return <PlainText text={cellText(value)} />;
  const columns = columnsOf(value);
  if (columns.length === 0 || depth > DEEPEST) {
    const line = JSON.stringify(value);
    return <PlainText text={line.length < 80 ? line : pretty(value)} />;
  }
  if (!isRecord(value)) return <Rows rows={recordsOf(value).filter(isRecord)} columns={columns} />;
  return (
    <dl className="record">
      {columns.map((key) => (
        <div key={key}>
          <dt>{key}</dt>
          <dd>
            <DataView value={value[key]} depth={depth + 1} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
