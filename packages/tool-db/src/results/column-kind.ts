const KINDS = [
  ['float', /^(?:double(?: precision)?|real|float\d*)(?:\(.*\))?$/],
  [
    'exact',
    /^(?:u?(?:tiny|small|medium|big|huge)?int(?:eger|\d)?|decimal|numeric|real or integer)\b(?!.*\[)/,
  ],
  ['date', /^(?:date|datetime|timestamp\w*)$/],
  ['boolean', /^bool(?:ean)?$/],
] as const;

/** What a column of any engine holds, by its type's name. In SQLite, a value may still differ. */
export const kindOfType = (type: string): (typeof KINDS)[number][0] | 'text' =>
  KINDS.find(([, names]) => names.test(type))?.[0] ?? 'text';

/** Whether `text` is a number in plain digits. */
export const isDecimal = (text: string): boolean => /^-?\d+(?:\.\d+)?$/.test(text);
