import { type Element, isTag } from 'domhandler';

const TYPE_OF_STYLE: Record<string, string> = {
  decimal: '1',
  'lower-alpha': 'a',
  'lower-latin': 'a',
  'upper-alpha': 'A',
  'upper-latin': 'A',
  'lower-roman': 'i',
  'upper-roman': 'I',
  none: '-',
  disc: '-',
};
const STYLE = new RegExp(`list-style(?:-type)?:[^;]*?(${Object.keys(TYPE_OF_STYLE).join('|')})`);
const NUMERALS = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

const numberIn = (value = '') => (/^-?\d{1,9}$/.test(value.trim()) ? Number(value) : undefined);

const letters = (number: number): string =>
  number > 0
    ? letters(Math.floor((number - 1) / 26)) + (((number - 1) % 26) + 10).toString(36)
    : '';

function roman(number: number): string {
  const [numeral, value = 0] = NUMERALS.find(([, worth]) => worth <= number) ?? [];
  return numeral ? numeral + roman(number - value) : '';
}

/** How an element counts, as the `type` attribute spells it. A style beats the attribute. */
function typeOf({ attribs: { style = '', type = '' } }: Element) {
  const styled = TYPE_OF_STYLE[STYLE.exec(style.toLowerCase())?.[1] ?? ''];
  return styled ?? (/^[1ai]$/i.test(type) ? type : undefined);
}

function markerOf(number: number, type: string) {
  if (type === '-') return '- ';
  let label = String(number);
  if (number > 0 && /a/i.test(type)) label = letters(number);
  if (number > 0 && number < 4000 && /i/i.test(type)) label = roman(number);
  return `${/[AI]/.test(type) ? label.toUpperCase() : label}. `;
}

/** The marker that a browser shows before each item, so that "clause (b)" can be found. */
export function markersOf(list: Element): Map<Element, string> {
  const items = list.children.filter(isTag).filter(({ name }) => name === 'li');
  const step = 'reversed' in list.attribs ? -1 : 1;
  const type = typeOf(list) ?? (list.name === 'ol' ? '1' : '-');
  let number = (numberIn(list.attribs.start) ?? (step < 0 ? items.length : 1)) - step;
  return new Map(
    items.map((item) => {
      number = numberIn(item.attribs.value) ?? number + step;
      return [item, markerOf(number, typeOf(item) ?? type)];
    }),
  );
}
