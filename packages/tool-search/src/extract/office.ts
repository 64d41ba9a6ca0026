import { ToolError } from '@plugdeck/core/worker';
import { escapeUTF8 } from 'entities';
import {
  type CellMetadata,
  type OfficeContentNode,
  type OfficeError,
  parseOffice,
} from 'officeparser';
import { readHtml } from './html/read.ts';
import type { Extracted, OfficeFormat } from './jobs.ts';

const MAX_MEGABYTES = 200;
const TOO_LARGE = `It is too large: over ${MAX_MEGABYTES} MB unpacked, 10,000 parts or 2 million elements.`;
/** The warnings that mean that text is missing. */
const INCOMPLETE = /LIMIT_EXCEEDED|NOT_READ|RESULTS_MISSING|CHART_DATA/;

const text = (words: string): OfficeContentNode => ({ type: 'text', text: words });
const paragraph = (words: string): OfficeContentNode => ({
  type: 'paragraph',
  children: [text(words)],
});

/** A count of days as spreadsheets keep it, in ISO 8601. `01/02/2021` could be either of two days. */
const isoDate = (days: number) =>
  new Date(Math.round((days - 25_569) * 86_400) * 1000)
    .toISOString()
    .slice(0, 19)
    .replace('T', ' ')
    .replace(' 00:00:00', '');

/** A cell's whole value, and how the sheet shows it if that adds a unit or leading zeros. */
function valueOf(stored: string, { valueType, value, shownText, formula }: CellMetadata) {
  if (formula && stored === '') return `=${formula}`;
  if (valueType === 'date' && value && !/^\d{4}-/.test(stored)) return isoDate(Number(value));
  if (valueType !== 'number') return stored;
  const exact = value ?? stored;
  // As in a spreadsheet, digits past the 15th of a fraction are noise: 0.1 + 0.2 is 0.3.
  const number = /\.\d{10}/.test(exact) ? String(Number(Number(exact).toPrecision(15))) : exact;
  const shown = (shownText ?? stored).trim();
  return /[^\d\s.,()E+-]|^0\d/.test(shown) ? `${number} (${shown})` : number;
}

/** Writes into the content what its HTML would leave out: slide numbers, comments, cell formats. */
function annotate(node: OfficeContentNode) {
  const children = (node.children ??= []);
  for (const child of children) annotate(child);
  if (node.type === 'cell' && node.metadata && (node.metadata.valueType || node.metadata.formula)) {
    const value = valueOf(node.text ?? '', node.metadata);
    if (value !== node.text) children.splice(0, children.length, text(value));
    delete node.metadata.shownText;
  }
  if (node.type === 'slide') {
    const label = `Slide ${node.metadata?.slideNumber}${node.metadata?.hidden ? ' (hidden)' : ''}`;
    const first = children.find(({ type }) => type !== 'drawing');
    if (first?.type === 'heading') first.children?.unshift(text(`${label}: `));
    else children.unshift({ type: 'heading', metadata: { level: 1 }, children: [text(label)] });
    node.notes?.[0]?.children?.unshift(paragraph('Speaker notes:'));
  }
  const comments = (node.comments ?? []).map((comment) => ` [Comment: ${comment.text}]`).join('');
  if (node.type === 'text') node.text += comments;
  else if (comments) children.push(text(comments));
  delete node.comments;
  if (children.length === 0) delete node.children;
}

/** A picture is only its description. Its file name would lead nowhere. */
const withoutPictures = (node: OfficeContentNode) =>
  node.type === 'image' ? ` ${escapeUTF8(node.metadata?.altText ?? '')} ` : undefined;

async function htmlOf(bytes: Uint8Array, fileType: OfficeFormat) {
  const ast = await parseOffice(Buffer.from(bytes), {
    fileType,
    // Charts are attachments.
    extractAttachments: true,
    ignoreSlideMasters: true,
    allowRemoteAssets: false,
    decompressionLimits: { maxUncompressedBytes: MAX_MEGABYTES * 1e6 },
  });
  const { headers = [], footers = [] } = ast.auxiliary ?? {};
  const margins = new Set([...headers, ...footers].map((part) => part.text?.trim() ?? ''));
  for (const node of ast.content) annotate(node);
  ast.content.push(
    ...margins
      .values()
      .filter((words) => /\p{L}/u.test(words))
      .map((words) => paragraph(`Header or footer: ${words}`)),
  );
  const { value, messages } = await ast.to('html', {
    generateIds: false,
    onNode: withoutPictures,
    htmlConfig: {
      standalone: false,
      // With no script to draw it, a chart is the table of its values.
      chartJsSrc: '',
      sheetLayout: 'tables',
      sheetHeaderRow: 'first',
      sourceAttributes: true,
      footnoteBackLinks: false,
    },
  });
  const losses = [...ast.warnings, ...messages].filter(({ code }) => INCOMPLETE.test(code));
  return { html: value, losses: new Set(losses.map(({ code }) => code)) };
}

function explain({ officeIssue }: OfficeError, format: OfficeFormat) {
  const code = officeIssue?.code ?? '';
  if (/PASSWORD|DECRYPTION/.test(code)) return 'It needs a password.';
  return /LIMIT|TOO_LARGE|DEPTH/.test(code)
    ? TOO_LARGE
    : `It is damaged, or is not a .${format} file.`;
}

function noteOn(loss: string) {
  if (loss === 'FORMULA_RESULTS_MISSING')
    return 'Some formulas were saved without their results, and appear as =FORMULA.';
  return loss.includes('LIMIT')
    ? 'It is too large to read whole, so cells are missing or moved.'
    : 'An embedded part of it could not be read.';
}

/** A text document, a workbook or a presentation as Markdown. */
export async function readOffice(bytes: Uint8Array, format: OfficeFormat): Promise<Extracted> {
  const { html, losses } = await htmlOf(bytes, format).catch((error: OfficeError) => {
    throw new ToolError(explain(error, format));
  });
  const notes = [...new Set(losses.values().map(noteOn))];
  return { text: readHtml(html).text, notes, lost: notes[0] };
}
