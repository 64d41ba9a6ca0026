import type { Letters } from '../src/draw.ts';

const pen = new OffscreenCanvas(1, 1).getContext('2d');

const escaped = (text: string) => text.replace(/[&<>]/g, (one) => `&#${one.charCodeAt(0)};`);

function width(text: string, size: number) {
  if (!pen) return 0;
  pen.font = `${size}px ${getComputedStyle(document.body).fontFamily}`;
  return pen.measureText(text).width;
}

/** Writes in the host's own font, so that every script that it has can be read. */
export const svgText: Letters = {
  covers: () => true,
  width,
  write(text, { x, y, size, colour, align = 0, maxWidth = Infinity }) {
    const anchor = ['start', 'middle', 'end'][align * 2];
    const fitted = size * Math.min(1, maxWidth / width(text, size));
    return `<text x="${x}" y="${y}" font-size="${fitted}" fill="${colour}" text-anchor="${anchor}">${escaped(text)}</text>`;
  },
};
