import type { Client } from '@modelcontextprotocol/client';
import { Play, Square } from 'lucide-react';
import { useMemo } from 'react';
import { type Field, fieldsOf } from '../form/fields.ts';
import { Form, type Suggest } from '../form/form.tsx';
import { readValues } from '../form/values.ts';
import { isRecord, pretty } from '../json.ts';
import { useStore } from '../store.ts';
import { PlainText } from '../ui/plain-text.tsx';
import { Segments } from '../ui/segments.tsx';
import { type Entry, asStrings } from './entries.ts';
import type { Workbench } from './workbench.ts';

const VERBS = { tool: 'Run', resource: 'Read', prompt: 'Get prompt' };
const SHORTCUT = /Mac|iP/.test(navigator.userAgent) ? '⌘ Enter' : 'Ctrl Enter';
const WHOLE: Field = {
  name: 'arguments',
  description: 'Sent as written. The form keeps its own values.',
  required: true,
  control: 'json',
  type: 'object',
  choices: [],
};

interface Props {
  client: Client;
  entry: Entry;
  bench: Workbench;
}

/** An entry's form, or its arguments as JSON, with the buttons that run and cancel it. */
export function ArgumentsPanel({ client, entry, bench }: Props) {
  const fields = useMemo(() => fieldsOf(entry.schema), [entry]);
  const texts = useStore(bench.texts);
  const json = useStore(bench.json);
  const run = useStore(bench.run);

  const suggest = useMemo((): Suggest | undefined => {
    const { ref } = entry;
    if (!ref) return undefined;
    return async (name, value) => {
      const context = { arguments: asStrings(Object.fromEntries(bench.texts.get())) };
      return (await client.complete({ ref, argument: { name, value }, context })).completion.values;
    };
  }, [client, entry, bench]);

  const start = (args: unknown) => {
    if (!bench.running && isRecord(args)) void bench.start(entry, args);
  };
  const buttons = (
    <>
      <button
        className={entry.effect === 'destroy' ? 'button danger' : 'button primary'}
        aria-disabled={bench.running}
      >
        <Play /> {VERBS[entry.kind]}
      </button>
      {run?.state === 'running' ? (
        <button type="button" className="button" onClick={() => run.cancel()}>
          <Square /> Cancel
        </button>
      ) : (
        <kbd>{SHORTCUT}</kbd>
      )}
    </>
  );

  return (
    <section className="card" aria-label="Input">
      <header>
        <h2>Input</h2>
        {entry.kind === 'tool' && (
          <Segments
            label="Edit as"
            options={['Form', 'JSON']}
            value={json === undefined ? 'Form' : 'JSON'}
            onChange={(mode) =>
              bench.json.set(mode === 'JSON' ? pretty(readValues(fields, texts).values) : undefined)
            }
          />
        )}
      </header>
      <div className="card-body">
        {json === undefined && fields.length === 0 && (
          <p className="help none">It takes no arguments.</p>
        )}
        {json === undefined ? (
          <Form
            fields={fields}
            texts={texts}
            suggest={suggest}
            onTexts={(next) => bench.texts.set(next)}
            onSubmit={start}
          >
            {buttons}
          </Form>
        ) : (
          <Form
            fields={[WHOLE]}
            texts={new Map([[WHOLE.name, json]])}
            onTexts={(next) => bench.json.set(next.get(WHOLE.name))}
            onSubmit={(values) => start(values[WHOLE.name])}
          >
            {buttons}
          </Form>
        )}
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
