import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../format.ts';
import type { Connection } from '../gateway/connection.ts';
import { pretty } from '../json.ts';
import { useStore } from '../store.ts';
import { PlainText } from '../ui/plain-text.tsx';
import { type Shown, ViewHost, type Write } from './host.ts';

// Not a dialog: a view that asks again and again must not lock the page.
function WriteRequest({ tool, args, decide }: Write) {
  return (
    <div className="view-request" role="alertdialog" aria-label="A call from the view">
      <p>
        The view asks to run <code>{tool.name}</code>, which may change things.
      </p>
      <PlainText text={pretty(args)} />
      <div>
        <button className="button small primary" onClick={() => decide('once')}>
          Run once
        </button>
        <button className="button small" onClick={() => decide('always')}>
          Allow while open
        </button>
        <button className="button small" onClick={() => decide('refuse')}>
          Refuse
        </button>
      </div>
    </div>
  );
}

/** A tool's view, in a frame that has no origin and so cannot reach the console or its storage. */
export default function ViewFrame({ connection, ...shown }: Shown & { connection: Connection }) {
  const [host] = useState(() => new ViewHost(connection, shown));
  const [failure, setFailure] = useState<string>();
  const write = useStore(host.write);
  const opened = useRef(false);
  useEffect(() => () => host.close(), [host]);

  // Writing the view into the frame loads it a second time.
  function open(frame: HTMLIFrameElement) {
    if (!opened.current) host.open(frame).catch((error: unknown) => setFailure(messageOf(error)));
    opened.current = true;
  }

  if (failure) return <PlainText className="failure" text={`The view failed. ${failure}`} />;
  return (
    <>
      {write && <WriteRequest {...write} />}
      <iframe
        className="view"
        title={`The view of ${shown.entry.name}`}
        sandbox="allow-scripts allow-forms"
        src="console/sandbox.html"
        onLoad={(event) => open(event.currentTarget)}
      />
    </>
  );
}
