// Real specs break their own rules in small ways, so a part of the wrong type reads as absent.

/** An object in a spec. */
export type Node = Record<string, unknown>;

export const isNode = (value: unknown): value is Node =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const nodeOf = (value: unknown): Node => (isNode(value) ? value : {});

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** YAML reads `name: 2024` as a number. */
export const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : '';

/** Markdown or HTML as one plain line, cut at a sentence's end if it is over `most` characters. */
export function brief(value: unknown, most: number): string {
  if (most === 0) return '';
  const line = textOf(value)
    .slice(0, most * 4)
    .replace(/\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/(?:<\/?(?:p|br|div|ul|li|a|b|em|strong|code)(?: [^<>]*)?\/?>|\s)+/g, ' ')
    .trim();
  if (line.length <= most) return line;
  const sentence = line.lastIndexOf('. ', most);
  if (sentence > most / 4) return line.slice(0, sentence + 1);
  return `${line.slice(0, most).replace(/ \S*$/, '').toWellFormed()}…`;
}
