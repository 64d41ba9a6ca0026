import { type Style, type Written, writeReal } from '../numbers/digits.ts';
import { isReal, isZero } from '../numbers/real.ts';
import { refuse } from '../refusal.ts';
import type { Complex } from './complex.ts';
import { Quantity } from './quantity.ts';
import { writeUnit } from './units.ts';
import type { Value } from './value.ts';

const MAX_CHARACTERS = 15_100;
const MAX_FORM_CHARACTERS = 1500;

function join(parts: Written[], layout: (texts: string[]) => string): Written {
  const known = parts.every((part) => part.exact || part.form);
  const form = layout(parts.map((part) => part.form ?? part.text));
  const adds = known && parts.some((part) => part.form) && form.length <= MAX_FORM_CHARACTERS;
  return {
    text: layout(parts.map((part) => part.text)),
    exact: parts.every((part) => part.exact),
    form: adds ? form : undefined,
  };
}

function writeComplex({ re, im }: Complex, style: Style): Written {
  return join([writeReal(re, style), writeReal(im, style)], ([real, imaginary = '']) => {
    const size = imaginary.replace(/^-/, '');
    const part = size === '1' ? 'i' : /^[\d.]+$/.test(size) ? `${size}i` : `(${size})i`;
    const minus = size !== imaginary;
    return isZero(re) ? `${minus ? '-' : ''}${part}` : `${real} ${minus ? '-' : '+'} ${part}`;
  });
}

/** Refuses a result that is too long to return. */
export function checkLength(length: number): void {
  if (length <= MAX_CHARACTERS) return;
  refuse('The result is over 15,000 characters. Ask for fewer digits or entries, or for a sum.');
}

/** A value in the form that the calculator also reads. */
export function writeValue(value: Value, style: Style): Written {
  if (isReal(value)) return writeReal(value, style);
  if (typeof value !== 'object') return { text: String(value), exact: true };
  if (value instanceof Quantity) {
    const { text, exact, form } = writeReal(value.amount, style);
    const unit = writeUnit(value.unit);
    return {
      text: unit === '%' ? `${text}%` : `${text} ${unit}`,
      exact,
      form: form && !exact ? `(${form}) ${unit}` : undefined,
    };
  }
  if (!Array.isArray(value)) return writeComplex(value, style);
  let length = 0;
  const entries = value.map((entry) => {
    const written = writeValue(entry, style);
    checkLength((length += written.text.length + 2));
    return written;
  });
  return join(entries, (texts) => `[${texts.join(', ')}]`);
}
