import { useState } from 'react';
import { parseExactly } from '../json.ts';
import { PlainText } from '../ui/plain-text.tsx';
import { DataView, isTabular } from './data-view.tsx';
import { Markdown, looksLikeMarkdown } from './markdown.tsx';

const unspaced = (text: string) => text.replace(/\s+/g, '');

/** The records in a JSON text, unless parsing would lose something: `1.50`, or a repeated key. */
function recordsIn(text: string) {
  try {
    const value = parseExactly(text);
    return isTabular(value) && unspaced(JSON.stringify(value)) === unspaced(text) && value;
  } catch {
    return false;
  }
}

/** Text as it was sent, unless it is JSON records, is known to be Markdown, or the user says so. */
export function Text({ text, markdown }: { text: string; markdown?: boolean }) {
  const [chosen, setChosen] = useState(false);
  if (markdown) return <Markdown text={text} />;
  const records = recordsIn(text);
  if (records) return <DataView value={records} />;
  return (
    <>
      {looksLikeMarkdown(text) && (
        <button className="button small" onClick={() => setChosen(!chosen)}>
          {chosen ? 'Show as sent' : 'Format as Markdown'}
        </button>
      )}
      {chosen ? <Markdown text={text} /> : <PlainText text={text} />}
    </>
  );
}
