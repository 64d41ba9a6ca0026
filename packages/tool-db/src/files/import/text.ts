import { isAscii } from 'node:buffer';
import { decodeText } from '@plugdeck/core/decode';

/** A file's text, with a note if its encoding could only be estimated. */
export function textOf(bytes: Buffer): { text: string; notes: string[] } {
  const { text, encoding } = decodeText(bytes);
  const estimated = !encoding.startsWith('utf') && !isAscii(bytes);
  const note = `the text is read as ${encoding}: if letters look wrong, save the file as UTF-8`;
  return { text, notes: estimated ? [note] : [] };
}
