import mysql, { type FieldPacket } from 'mysql2';
import type { Column, Param } from '../engine.ts';
import {
  type Cell,
  binaryCell,
  floatCell,
  integerCell,
  shortFloat,
  textCell,
} from '../results/cells.ts';

const { Types } = mysql;
const BINARY_CHARSET = 63;
// A float's `decimals` from here on say that it has no fixed number of them.
const NOT_FIXED = 31;
const FLAG = { unsigned: 32, binary: 128, enum: 256, set: 2048 };

// By the protocol's type code: the name and, where it differs, the name with the binary charset.
const NAMES: Record<number, [text: string, binary?: string]> = {
  [Types.DECIMAL]: ['decimal'],
  [Types.NEWDECIMAL]: ['decimal'],
  [Types.TINY]: ['tinyint'],
  [Types.SHORT]: ['smallint'],
  [Types.INT24]: ['mediumint'],
  [Types.LONG]: ['int'],
  [Types.LONGLONG]: ['bigint'],
  [Types.FLOAT]: ['float'],
  [Types.DOUBLE]: ['double'],
  [Types.NULL]: ['null'],
  [Types.TIMESTAMP]: ['timestamp'],
  [Types.DATE]: ['date'],
  [Types.TIME]: ['time'],
  [Types.DATETIME]: ['datetime'],
  [Types.YEAR]: ['year'],
  [Types.BIT]: ['bit'],
  [Types.JSON]: ['json'],
  [Types.VECTOR]: ['vector'],
  [Types.GEOMETRY]: ['geometry'],
  [Types.VARCHAR]: ['varchar', 'varbinary'],
  [Types.VAR_STRING]: ['varchar', 'varbinary'],
  [Types.STRING]: ['char', 'binary'],
};

/** A result column with its SQL type. */
export function toColumn(field: FieldPacket): Column {
  const { name, columnType = Types.BLOB, characterSet } = field;
  const flags = Number(field.flags);
  const [text, binary = text] = NAMES[columnType] ?? ['text', 'blob'];
  let type = characterSet === BINARY_CHARSET ? binary : text;
  if (flags & FLAG.enum) type = 'enum';
  else if (flags & FLAG.set) type = 'set';
  else if (flags & FLAG.unsigned && type.endsWith('int')) type += ' unsigned';
  return { name, type: field.extendedTypeName ?? field.extendedFormat ?? type };
}

/** A float as the server prints it: DOUBLE(10, 3) holds 2.571 as 2.5709999999999997. */
function printedFloat(value: number, { columnType, decimals }: FieldPacket) {
  if (columnType !== Types.FLOAT && columnType !== Types.DOUBLE) return value;
  if (decimals < NOT_FIXED) return Number(value.toFixed(decimals));
  return columnType === Types.FLOAT ? shortFloat(value) : value;
}

/**
 * A BIT column arrives as bytes. An expression over one, such as `max(b)`, arrives as bytes, as
 * digits or transcoded, depending on its plan, and nothing says which. Mostly, one reading fits.
 */
function bitCell(data: Buffer, { columnLength: bits = 64, flags, orgName }: FieldPacket): Cell {
  const digits = data.toString('latin1');
  const [asBytes, asDigits] = [
    data.length === Math.ceil(bits / 8) && `0x0${data.toString('hex')}`,
    /^(?:0|[1-9]\d*)$/.test(digits) && digits,
  ].map((text) => (text && BigInt(text) >> BigInt(bits) === 0n ? BigInt(text) : undefined));
  const isColumn = orgName && !(Number(flags) & FLAG.binary);
  const ambiguous = !isColumn && asBytes !== undefined && asDigits !== undefined;
  const value = ambiguous ? undefined : (asBytes ?? asDigits);
  return value === undefined ? '(unclear BIT value: add 0 to it in SQL)' : integerCell(value);
}

/** A value as the driver parsed it, made exact and bounded. */
export function toCell(value: unknown, field: FieldPacket, chars: number): Cell {
  const type = field.columnType;
  if (value === null) return null;
  if (typeof value === 'number') return floatCell(printedFloat(value, field));
  if (typeof value === 'string') {
    return type === Types.LONGLONG ? integerCell(value) : textCell(value, chars);
  }
  if (!Buffer.isBuffer(value)) return textCell(JSON.stringify(value), chars);
  if (type === Types.BIT) return bitCell(value, field);
  return binaryCell(value, chars);
}

/** The driver would send every number as a double, which compares inexactly with a BIGINT. */
export function toParameter(value: Param) {
  if (typeof value !== 'number') return value;
  if (Number.isSafeInteger(value)) return mysql.TypedParameter.BIGINT(value);
  const digits = String(value);
  return digits.includes('e') ? value : mysql.TypedParameter.DECIMAL(digits);
}
