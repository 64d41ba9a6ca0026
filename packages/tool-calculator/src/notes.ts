// Calculations are synchronous, so one set serves them all.
const notes = new Set<string>();

/** Tells the caller of a convention that shaped the answer. */
export const note = (text: string): void => void notes.add(text);

/** The notes since the last call. */
export function takeNotes(): string[] {
  const taken = [...notes].slice(0, 12);
  notes.clear();
  return taken;
}
