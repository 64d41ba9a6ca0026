import { type KeyboardEvent, type ReactNode, useId, useState } from 'react';
import { Control } from './control.tsx';
import type { Field } from './fields.ts';
import { type Suggest, Suggestions } from './suggestions.tsx';
import { type Texts, readValues } from './values.ts';

interface RowProps {
  field: Field;
  texts: Texts;
  problem?: string;
  suggest?: Suggest;
  onText: (text: string) => void;
}

function Row({ field, texts, problem, suggest, onText }: RowProps) {
  const id = useId();
  const [visited, setVisited] = useState(false);
  const pick = (value: string) => {
    onText(value);
    document.getElementById(id)?.focus();
  };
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
        text={texts.get(field.name) ?? ''}
        onText={onText}
        aria-labelledby={`${id}-label`}
        aria-describedby={`${id}-help`}
        aria-required={field.required}
        aria-invalid={problem !== undefined}
      />
      {suggest && visited && (
        <Suggestions name={field.name} texts={texts} suggest={suggest} onPick={pick} />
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
  /** Called in its place when one cannot. */
  onRefuse?: () => void;
  /** The buttons. */
  children: ReactNode;
}

// A held Enter would submit again and again. Only a long text has a use for it.
function ignoreHeldEnter(event: KeyboardEvent) {
  const addsLine = event.target instanceof HTMLTextAreaElement && !event.ctrlKey && !event.metaKey;
  if (event.key === 'Enter' && event.repeat && !addsLine) event.preventDefault();
}

/** A form for a schema's fields. Problems show from the first try to send it. */
export function Form({ fields, texts, suggest, onTexts, onSubmit, onRefuse, children }: Props) {
  const [tried, setTried] = useState(false);
  const { values, problems } = readValues(fields, texts);
  return (
    <form
      onKeyDown={ignoreHeldEnter}
      onSubmit={(event) => {
        event.preventDefault();
        setTried(problems.size > 0);
        const first = fields.findIndex(({ name }) => problems.has(name));
        if (first < 0) return onSubmit(values);
        onRefuse?.();
        const row = event.currentTarget.children[first];
        row?.querySelector<HTMLElement>('input, select, textarea')?.focus();
      }}
    >
      {fields.map((field) => (
        <Row
          key={field.name}
          field={field}
          texts={texts}
          problem={tried ? problems.get(field.name) : undefined}
          suggest={suggest}
          onText={(text) => onTexts(new Map(texts).set(field.name, text))}
        />
      ))}
      <div className="actions">{children}</div>
    </form>
  );
}
