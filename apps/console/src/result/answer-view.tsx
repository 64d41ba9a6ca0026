import { memo } from 'react';
import type { Answer } from '../catalog/entries.ts';
import { pretty } from '../json.ts';
import { Badge } from '../ui/badge.tsx';
import { MOST_CHARACTERS, PlainText } from '../ui/plain-text.tsx';
import { Block, textIn } from './block.tsx';
import { DataView } from './data-view.tsx';

/** The ways to look at an answer. */
export const VIEWS = ['Preview', 'Text', 'JSON'] as const;
/** One of them. */
export type View = (typeof VIEWS)[number];

const MOST_PARTS = 200;

/** All the text of an answer. */
export const textOf = ({ parts }: Answer): string =>
  parts.flatMap(({ block }) => textIn(block) ?? []).join('\n\n');

interface Props {
  answer: Answer;
  view: View;
  /** Whether its text is an error's. */
  failed: boolean;
}

/** What a tool, a resource or a prompt answered. */
export const AnswerView = memo(({ answer, view, failed }: Props) => {
  const { data, markdown, raw } = answer;
  if (view === 'JSON') return <PlainText text={pretty(raw)} />;
  const text = textOf(answer);
  if (view === 'Text') return <PlainText text={text} />;
  if (answer.parts.length === 0) {
    return data == null ? <p className="help">The result is empty.</p> : <DataView value={data} />;
  }
  const inOnePiece = answer.isError || text.length > MOST_CHARACTERS;
  const parts = answer.parts.filter(({ block }) => !inOnePiece || block.type !== 'text');
  return (
    <>
      {inOnePiece && text && <PlainText className={failed ? 'failure' : 'plain'} text={text} />}
      {parts.slice(0, MOST_PARTS).map(({ label, block }, at) => (
        <div key={at} className="part">
          {label && <Badge>{label}</Badge>}
          <Block block={block} markdown={markdown} withoutText={inOnePiece} />
        </div>
      ))}
      {parts.length > MOST_PARTS && (
        <p className="help">
          The first {MOST_PARTS} of {parts.length} parts. The JSON view has them all.
        </p>
      )}
    </>
  );
});
