import type { Column } from '../engine.ts';

/** The formats of an export, with their media types. */
export const MEDIA_TYPES = {
  csv: 'text/csv',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
  parquet: 'application/vnd.apache.parquet',
  json: 'application/json',
};

export type Format = keyof typeof MEDIA_TYPES;

/** Makes a JSON export into a format that must know the columns' types first. */
export interface ConvertJob {
  format: 'xlsx' | 'parquet';
  from: string;
  to: string;
  columns: Column[];
}
