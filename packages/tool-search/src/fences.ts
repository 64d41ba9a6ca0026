const OPENING = /^([ \t]*(?:(?:[-*+]|\d+[.)]) +)*)(`{3,}(?!.*`)|~{3,})/;

/** Gives a function that takes Markdown's lines in order, and tells those of fenced code. */
export function fenceTracker() {
  let open: { marker: string; column: number; inList: boolean } | undefined;
  return (line: string): boolean => {
    // A block within a list ends with its item, closed or not.
    if (open?.inList && /^\S/.test(line)) open = undefined;
    const [, before = '', marker] = OPENING.exec(line.slice(0, 200)) ?? [];
    if (!open) {
      if (marker) open = { marker, column: before.length, inList: !/^ {0,3}$/.test(before) };
      return open !== undefined;
    }
    const closes = marker?.startsWith(open.marker) && line.trim() === marker;
    if (closes && before.length < open.column + 4) open = undefined;
    return true;
  };
}
