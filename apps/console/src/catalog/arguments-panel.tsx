import type { Client } from '@modelcontextprotocol/client';
import { Play, Square } from 'lucide-react';
import { type KeyboardEvent, useMemo, useRef } from 'react';
import { MODES, WHOLE, inMode, withTexts } from '../form/draft.ts';
import { Form } from '../form/form.tsx';
import type { Suggest } from '../form/suggestions.tsx';
import { isRecord, pretty } from '../json.ts';
import { useStore } from '../store.ts';
import { PlainText } from '../ui/plain-text.tsx';
import { Segments } from '../ui/segments.tsx';
import type { Entry } from './entries.ts';
import { inputsOf } from './paging.ts';
import type { Workbench } from './workbench.ts';

const VERBS = { tool: 'Run', resource: 'Read', prompt: 'Get prompt' };
const SHORTCUT = /Mac|iP/.test(navigator.userAgent) ? '⌘ Enter' : 'Ctrl Enter';

function suggestFor(client: Client, { ref }: Entry): Suggest | undefined {
  if (!ref) return undefined;
  return async (name, texts) => {
    const others = [...texts].filter(([other, text]) => other !== name && text);
    const argument = { name, value: texts.get(name) ?? '' };
    const context = { arguments: Object.fromEntries(others) };
    return (await client.complete({ ref, argument, context })).completion;
  };
}

interface Props {
  client: Client;
  entry: Entry;
  bench: Workbench;
}

/** An entry's form, or its arguments as JSON, with the buttons that run and cancel it. */
export function ArgumentsPanel({ client, entry, bench }: Props) {
  const fields = useMemo(() => inputsOf(entry), [entry]);
  const suggest = useMemo(() => suggestFor(client, entry), [client, entry]);
  const draft = useStore(bench.draft);
  const run = useStore(bench.run);
  const runButton = useRef<HTMLButtonElement>(null);
  const asJson = draft.mode === 'JSON';

  function start(values: Record<string, unknown>) {
    const args = asJson ? values[WHOLE.name] : values;
    if (isRecord(args)) void bench.start(entry, args);
  }

  function runOnShortcut(event: KeyboardEvent) {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!event.repeat) runButton.current?.click();
  }

  return (
    <section className="card" aria-label="Input" onKeyDown={runOnShortcut}>
      <header>
        <h2>Input</h2>
        {entry.kind === 'tool' && (
          <Segments
            label="Edit as"
            options={MODES}
            value={draft.mode}
            onChange={(mode) => bench.draft.set(inMode(draft, mode, fields))}
          />
        )}
      </header>
      <div className="card-body">
        {draft.notice && (
          <p className="notice" role="status">
            {draft.notice} The JSON is kept until you edit the form.
          </p>
        )}
        {!asJson && fields.length === 0 && <p className="help none">It takes no arguments.</p>}
        <Form
          fields={asJson ? [WHOLE] : fields}
          texts={draft.texts[draft.mode]}
          suggest={suggest}
          onTexts={(texts) => bench.draft.set(withTexts(draft, texts))}
          onSubmit={start}
          onRefuse={() => bench.clear()}
        >
          <button
            ref={runButton}
            className={entry.effect === 'destroy' ? 'button danger' : 'button primary'}
            aria-disabled={bench.running}
          >
            <Play /> {VERBS[entry.kind]}
          </button>
          {run?.state === 'running' ? (
            <button
              type="button"
              className="button"
              onClick={() => {
                run.cancel();
                runButton.current?.focus();
              }}
            >
              <Square /> Cancel
            </button>
          ) : (
            <kbd>{SHORTCUT}</kbd>
          )}
        </Form>
      </div>
      {entry.kind === 'tool' && (
        <details>
          <summary>Schema</summary>
          <PlainText text={pretty(entry.schema)} />
        </details>
      )}
    </section>
  );
}
