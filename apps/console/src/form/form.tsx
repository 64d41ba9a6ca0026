import { type KeyboardEvent, type ReactNode, useEffect, useId, useState } from 'react';
import { Control } from './control.tsx';
import type { Field } from './fields.ts';
import { type Texts, readValues } from './values.ts';

/** Asks the server for values that go on from what is typed. */
export type Suggest = (name: string, typed: string) => Promise<string[]>;

const TYPING_MS = 200;
const MOST_SUGGESTIONS = 8;

function useSuggestions(suggest: Suggest | undefined, name: string, typed: string) {
  const [values, setValues] = useState<string[]>([]);
  useEffect(() => {
    if (!suggest) return undefined;
    let wanted = true;
    const show = (found: string[]) => wanted && setValues(found);
    const ask = () => void suggest(name, typed).then(show, () => show([]));
    const timer = setTimeout(ask, TYPING_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [suggest, name, typed]);
  return [...new Set(values)].filter((value) => value !== typed).slice(0, MOST_SUGGESTIONS);
}

interface RowProps {
  field: Field;
  text: string;
  problem?: string;
  suggest?: Suggest;
  onText: (text: string) => void;
}

function Row({ field, text, problem, suggest, onText }: RowProps) {
  const id = useId();
  const [visited, setVisited] = useState(false);
  const suggestions = useSuggestions(visited ? suggest : undefined, field.name, text);
  return (
    <div className="field" onFocus={() => setVisited(true)}>
      <div className="field-head">
        <label id={`${id}-label`} htmlFor={id}>
          {field.title ?? field.name}
        </label>
        <span>{field.required ? `${field.type} · required` : field.type}</span>
      </div>
      <Control
        id={id}
        field={field}
        text={text}
        onText={onText}
        aria-labelledby={`${id}-label`}
        aria-describedby={`${id}-help`}
        aria-required={field.required}
        aria-invalid={problem !== undefined}
      />
      {suggestions.length > 0 && (
        <div className="suggestions">
          {suggestions.map((value) => (
            <button key={value} type="button" onClick={() => onText(value)}>
              {value}
            </button>
          ))}
        </div>
      )}
      <p id={`${id}-help`} className={problem ? 'problem' : 'help'} role={problem && 'alert'}>
        {problem ?? field.description}
      </p>
    </div>
  );
}

interface Props {
  fields: readonly Field[];
  texts: Texts;
  suggest?: Suggest;
  onTexts: (texts: Texts) => void;
  /** Called only when every input can be read. */
  onSubmit: (values: Record<string, unknown>) => void;
  /** The buttons. */
  children: ReactNode;
}

function submitOnControlEnter(event: KeyboardEvent<HTMLFormElement>) {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.currentTarget.requestSubmit();
}

/** A form for a schema's fields. Problems show from the first try to send it. */
export function Form({ fields, texts, suggest, onTexts, onSubmit, children }: Props) {
  const [tried, setTried] = useState(false);
  const { values, problems } = readValues(fields, texts);
  return (
    <form
      onKeyDown={submitOnControlEnter}
      onSubmit={(event) => {
        event.preventDefault();
        setTried(problems.size > 0);
        const first = fields.findIndex(({ name }) => problems.has(name));
        if (first < 0) return onSubmit(values);
        const row = event.currentTarget.children[first];
        row?.querySelector<HTMLElement>('input, select, textarea')?.focus();
      }}
    >
      {fields.map((field) => (
        <Row
          key={field.name}
          field={field}
          text={texts.get(field.name) ?? ''}
          problem={tried ? problems.get(field.name) : undefined}
          suggest={suggest}
          onText={(text) => onTexts(new Map(texts).set(field.name, text))}
        />
      ))}
      <div className="actions">{children}</div>
    </form>
  );
}
