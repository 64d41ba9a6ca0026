/** A piece of a page's text in one font and size, as PDF.js gives it. */
interface Run {
  str: string;
  hasEOL: boolean;
  height: number;
  /** Its matrix: the second number is 0 for level text, and the last is the baseline. */
  transform: number[];
}

/** Whether a run is smaller than the text before it, and raised or lowered within its line. */
function shiftOf({ height, transform: [, tilt, , , , baseline = 0] }: Run, before: Run) {
  const rise = (baseline - (before.transform[5] ?? 0)) / before.height;
  if (tilt !== 0 || height > before.height * 0.85) return undefined;
  if (rise > 0.2 && rise < 0.7) return 'sup';
  return rise < -0.1 && rise > -0.4 ? 'sub' : undefined;
}

/** A page's text. Raised and lowered runs are marked, or 10⁶ would read as 106. */
export function textOfRuns(runs: Run[]): string {
  let before: Run | undefined;
  const pieces = runs.map((run) => {
    const isBlank = run.str.trim() === '';
    const tag = !isBlank && before && shiftOf(run, before);
    if (!isBlank && !tag) before = run;
    if (run.hasEOL) before = undefined;
    return (tag ? `<${tag}>${run.str}</${tag}>` : run.str) + (run.hasEOL ? '\n' : '');
  });
  return pieces.join('').replace(/<\/(su[bp])>( ?)<\1>/g, '$2');
}
