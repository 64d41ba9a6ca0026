import type { Skipped } from './jobs.ts';

const MAX_KINDS = 12;
/** Files that hold text, in a format that is not read. */
const UNREAD_DOCUMENT = /^\.(?:doc|xls|xlsb|ppt|pps|pages|numbers|msg|one|wpd|mobi|djvu|xps)$/;

/** Whether any skipped file may have held the answer. */
export const skipsDocuments = (skipped: Skipped) =>
  skipped.some(({ kind }) => UNREAD_DOCUMENT.test(kind));

/** Counts by kind: documents first, then the commonest, and the rarest as `other`. */
export function summarize(counts: Map<string, number>): Skipped {
  const isDocument = (kind: string) => Number(UNREAD_DOCUMENT.test(kind));
  const kinds = Array.from(counts, ([kind, count]) => ({ kind, count })).sort(
    (a, b) => isDocument(b.kind) - isDocument(a.kind) || b.count - a.count,
  );
  const rest = kinds.splice(MAX_KINDS).reduce((sum, { count }) => sum + count, 0);
  return rest > 0 ? [...kinds, { kind: 'other', count: rest }] : kinds;
}

/** The note that names what was skipped, if anything was. */
export function notesOnSkipped(skipped: Skipped): string[] {
  if (skipped.length === 0) return [];
  const kinds = skipped.map(({ kind, count }) => `${count} ${kind}`).join(', ');
  const advice = skipsDocuments(skipped) ? ' Save documents as .docx, .xlsx, .pptx or PDF.' : '';
  return [`Skipped files of kinds that are not read: ${kinds}.${advice}`];
}
