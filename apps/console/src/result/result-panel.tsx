import type { CallToolResult } from '@modelcontextprotocol/client';
import { Ban, ChevronLeft, ChevronRight, Hourglass, Play, Unplug } from 'lucide-react';
import { Suspense, lazy, useEffect, useRef, useState } from 'react';
import type { Entry } from '../catalog/entries.ts';
import type { Page, Run } from '../catalog/workbench.ts';
import { clock, duration } from '../format.ts';
import type { Connection } from '../gateway/connection.ts';
import { pretty } from '../json.ts';
import { Badge, type Tone } from '../ui/badge.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { Empty } from '../ui/empty.tsx';
import { PlainText } from '../ui/plain-text.tsx';
import { Segments } from '../ui/segments.tsx';
import { AnswerView, VIEWS, type View, textOf } from './answer-view.tsx';

const ViewFrame = lazy(() => import('../view/view-frame.tsx'));

const STATES: Record<Run['state'], [label: string, Tone]> = {
  running: ['Running', 'busy'],
  done: ['Done', 'good'],
  declined: ['Declined', 'idle'],
  cancelled: ['Cancelled', 'idle'],
  expired: ['Expired', 'warn'],
  lost: ['No answer', 'bad'],
  error: ['Error', 'bad'],
  failed: ['Error', 'bad'],
};

const NOTICES = {
  none: (
    <Empty icon={<Play />} title="No result yet">
      It appears here just as a client gets it.
    </Empty>
  ),
  cancelled: (
    <Empty icon={<Ban />} title="You cancelled this call">
      It may have done some or all of its work, and that stays done.
    </Empty>
  ),
  expired: (
    <Empty icon={<Hourglass />} title="The question had expired">
      It was open for too long, or the gateway restarted. Your answer was not used: run it again.
    </Empty>
  ),
  lost: (
    <Empty icon={<Unplug />} title="The connection broke before an answer came">
      The call may have run. If it changes anything, check that before you run it again.
    </Empty>
  ),
};

function Body({ run, view }: { run?: Run; view: View }) {
  if (!run) return NOTICES.none;
  if ('answer' in run)
    return <AnswerView answer={run.answer} view={view} failed={run.state === 'error'} />;
  if (run.state === 'failed') return <PlainText className="failure" text={run.message} />;
  if (run.state !== 'running') return NOTICES[run.state];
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

function Pager({ page, previous, next }: Page) {
  return (
    <nav className="pager" aria-label="Pages of the result">
      <button className="button small" aria-disabled={!previous} onClick={previous}>
        <ChevronLeft /> Previous
      </button>
      <span className="help">Page {page}</span>
      <button className="button small" aria-disabled={!next} onClick={next}>
        Next <ChevronRight />
      </button>
    </nav>
  );
}

interface Props {
  connection: Connection;
  entry: Entry;
  run?: Run;
}

/** A call in progress, or how it ended. */
export function ResultPanel({ connection, entry, run }: Props) {
  const [chosen, setView] = useState<View | 'App'>('App');
  const answer = run && 'answer' in run ? run.answer : undefined;
  const hasApp = entry.view !== undefined && run?.state === 'done';
  const showsApp = hasApp && chosen === 'App';
  const view = chosen === 'App' ? 'Preview' : chosen;
  const panel = useRef<HTMLElement>(null);
  const running = run?.state === 'running';
  // On a narrow screen the result is under the form, often out of sight. It comes into view when a
  // call starts, and again when it ends, since closing a question scrolls back to the form.
  useEffect(() => {
    if (!running) return undefined;
    const reveal = () => panel.current?.scrollIntoView({ block: 'nearest' });
    reveal();
    return reveal;
  }, [running]);
  return (
    <section ref={panel} className="card result" aria-label="Result">
      <header>
        <h2>Result</h2>
        <div className="outcome" role="status">
          {run && <Badge tone={STATES[run.state][1]}>{STATES[run.state][0]}</Badge>}
          {run && !running && (
            <span className="help">
              {duration(run.ms)} · {clock(run.at)}
            </span>
          )}
        </div>
        {answer && (
          <>
            <Segments
              label="View"
              options={hasApp ? ['App', ...VIEWS] : VIEWS}
              value={showsApp ? 'App' : view}
              onChange={setView}
            />
            <CopyButton text={() => (view !== 'JSON' && textOf(answer)) || pretty(answer.raw)} />
          </>
        )}
      </header>
      {run && !showsApp && (run.page > 1 || run.next) && <Pager {...run} />}
      <div className="card-body">
        {showsApp ? (
          <Suspense>
            <ViewFrame
              key={run.at}
              connection={connection}
              entry={entry}
              args={run.args}
              result={run.answer.raw as CallToolResult}
            />
          </Suspense>
        ) : (
          <Body run={run} view={view} />
        )}
      </div>
    </section>
  );
}
