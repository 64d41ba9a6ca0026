import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Font, type Glyph, create, registerFormat } from 'fontkit/core';
import { WOFF2Font } from 'fontkit/formats/WOFF2Font';

registerFormat(WOFF2Font);

/** Where and how to write. `align` is the share of the text that lies left of `x`. */
export interface Pen {
  x: number;
  y: number;
  size: number;
  colour: string;
  align?: number;
  /** Wider text is made smaller. */
  maxWidth?: number;
}

// As in every Noto font.
const UNITS_PER_EM = 1000;

/** What is drawn for a character that no font has. */
export const BOX = { advanceWidth: 600, outline: 'M90 0h420v700H90zM150 60v580h300V60z' };

// Latin first, as the commonest. Of the Chinese slices, the highest numbers are the commonest.
const ORDER = [/-latin-400/, /noto-sans-(?!sc|kr)/, /-kr-/, /-sc-/];
const precedence = (file: string) => ORDER.findIndex((pattern) => pattern.test(file));

/**
 * Writes text as SVG outlines, each character from the first font that has it. The renderer cannot
 * do that itself: it takes one font per run, and draws boxes for the rest.
 */
export class Lettering {
  readonly #fonts: { path: string; font?: Font }[];

  constructor(folder: string) {
    this.#fonts = readdirSync(folder)
      .filter((file) => file.endsWith('.woff2'))
      .sort((a, b) => precedence(a) - precedence(b) || b.localeCompare(a, 'en', { numeric: true }))
      .map((file) => ({ path: join(folder, file) }));
  }

  /** Whether the fonts have every character. */
  covers(text: string): boolean {
    return this.#glyphs(text).every((glyph) => glyph !== undefined);
  }

  /** How wide `text` is at a font size. */
  width(text: string, size: number): number {
    const units = this.#glyphs(text).reduce((sum, glyph) => sum + (glyph ?? BOX).advanceWidth, 0);
    return (units * size) / UNITS_PER_EM;
  }

  write(text: string, { x, y, size, colour, align = 0, maxWidth = Infinity }: Pen): string {
    let width = 0;
    let paths = '';
    for (const glyph of this.#glyphs(text)) {
      paths += `<path transform="translate(${width})" d="${glyph?.path.toSVG() ?? BOX.outline}"/>`;
      width += (glyph ?? BOX).advanceWidth;
    }
    const scale = Math.min(size / UNITS_PER_EM, maxWidth / width);
    const place = `translate(${x - width * scale * align} ${y}) scale(${scale} ${-scale})`;
    return `<g fill="${colour}" transform="${place}">${paths}</g>`;
  }

  #glyphs(text: string) {
    return Array.from(text.normalize('NFC'), (character) =>
      this.#glyph(character.codePointAt(0) ?? 0),
    );
  }

  #glyph(codePoint: number): Glyph | undefined {
    for (const entry of this.#fonts) {
      const font = entry.font ?? create(readFileSync(entry.path));
      if ('fonts' in font) continue;
      entry.font = font;
      if (font.hasGlyphForCodePoint(codePoint)) return font.glyphForCodePoint(codePoint);
    }
    return undefined;
  }
}
