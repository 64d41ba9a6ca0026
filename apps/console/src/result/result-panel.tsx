import { Ban, Play } from 'lucide-react';
import { memo, useEffect, useRef, useState } from 'react';
import type { Answer } from '../catalog/entries.ts';
import type { Run } from '../catalog/workbench.ts';
import { duration } from '../format.ts';
import { pretty } from '../json.ts';
import { Badge } from '../ui/badge.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { Empty } from '../ui/empty.tsx';
import { MOST_CHARACTERS, PlainText } from '../ui/plain-text.tsx';
import { Segments } from '../ui/segments.tsx';
import { Block } from './block.tsx';
import { DataView } from './data-view.tsx';

const VIEWS = ['Preview', 'Text', 'JSON'] as const;
type View = (typeof VIEWS)[number];

const MOST_PARTS = 200;

function textIn({ block }: Answer['parts'][number]) {
  const holder = block.type === 'resource' ? block.resource : block;
  return 'text' in holder ? holder.text : undefined;
}

const textOf = ({ parts }: Answer) => parts.flatMap((part) => textIn(part) ?? []).join('\n\n');

const AnswerView = memo(({ answer, view }: { answer: Answer; view: View }) => {
  const { data, isError, raw } = answer;
  if (view === 'JSON') return <PlainText text={pretty(raw)} />;
  const text = textOf(answer);
  if (view === 'Text') return <PlainText text={text} />;
  if (answer.parts.length === 0) {
    return data == null ? <p className="help">The result is empty.</p> : <DataView value={data} />;
  }
  const long = text.length > MOST_CHARACTERS;
  const parts = answer.parts.filter((part) => !long || textIn(part) === undefined);
  return (
    <>
      {long && <PlainText text={text} />}
      {parts.slice(0, MOST_PARTS).map(({ label, block }, at) => (
        <div key={at} className="part">
          {label && <Badge>{label}</Badge>}
          {isError && block.type === 'text' ? (
            <PlainText className="failure" text={block.text} />
          ) : (
            <Block block={block} />
          )}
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

function Outcome({ run }: { run: Run }) {
  if (run.state === 'running') return <Badge tone="busy">Running</Badge>;
  const ok = run.state === 'answered' && !run.answer.isError;
  return (
    <>
      {run.state === 'cancelled' ? (
        <Badge tone="idle">Cancelled</Badge>
      ) : (
        <Badge tone={ok ? 'good' : 'bad'}>{ok ? 'Done' : 'Error'}</Badge>
      )}
      <span className="help">{duration(run.ms)}</span>
    </>
  );
}

function Body({ run, view }: { run?: Run; view: View }) {
  if (!run) {
    return (
      <Empty icon={<Play />} title="No result yet">
        It appears here just as a client gets it.
      </Empty>
    );
  }
  if (run.state === 'answered') return <AnswerView answer={run.answer} view={view} />;
  if (run.state === 'failed') return <PlainText className="failure" text={run.message} />;
  if (run.state === 'cancelled') {
    return (
      <Empty icon={<Ban />} title="You cancelled this call">
        What it had already done stays done.
      </Empty>
    );
  }
  const { progress, total, message } = run.progress ?? {};
  return (
    <div className="waiting">
      <progress aria-label="Progress" max={total} value={total ? progress : undefined} />
      <p>
        <span>{message ?? 'Waiting for the answer…'}</span>
        <span>{total ? `${progress} of ${total}` : progress}</span>
      </p>
    </div>
  );
}

/** A call in progress, or how it ended. */
export function ResultPanel({ run }: { run?: Run }) {
  const [view, setView] = useState<View>('Preview');
  const answer = run?.state === 'answered' ? run.answer : undefined;
  const panel = useRef<HTMLElement>(null);
  const running = run?.state === 'running';
  // On a narrow screen the result is under the form, often out of sight.
  useEffect(() => {
    if (running) panel.current?.scrollIntoView({ block: 'nearest' });
  }, [running]);
  return (
    <section ref={panel} className="card result" aria-label="Result">
      <header>
        <h2>Result</h2>
        <div className="outcome" role="status">
          {run && <Outcome run={run} />}
        </div>
        {answer && (
          <>
            <Segments label="View" options={VIEWS} value={view} onChange={setView} />
            <CopyButton text={() => (view !== 'JSON' && textOf(answer)) || pretty(answer.raw)} />
          </>
        )}
      </header>
      <div className="card-body">
        <Body run={run} view={view} />
      </div>
    </section>
  );
}
