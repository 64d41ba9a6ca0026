/** How much text is laid out at once. A result may hold megabytes, which would stall the tab. */
export const MOST_CHARACTERS = 200_000;

/** Text exactly as it is. */
export function PlainText({ text, className = 'plain' }: { text: string; className?: string }) {
  return (
    <>
      <pre className={className}>{text.slice(0, MOST_CHARACTERS)}</pre>
      {text.length > MOST_CHARACTERS && (
        <p className="help">
          The first {MOST_CHARACTERS.toLocaleString()} of {text.length.toLocaleString()} characters.
          Copy takes them all.
        </p>
      )}
    </>
  );
}
