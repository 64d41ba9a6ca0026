import type { AriaAttributes, KeyboardEvent } from 'react';
import type { Field } from './fields.ts';
import { linesOf } from './values.ts';

interface Props extends AriaAttributes {
  id: string;
  field: Field;
  text: string;
  onText: (text: string) => void;
}

function placeholderOf({ fallback, control, type }: Field) {
  if (typeof fallback === 'string') return fallback;
  if (control === 'lines') return 'One per line';
  if (fallback !== undefined) return JSON.stringify(fallback);
  if (control !== 'json') return '';
  return type === 'array' ? '[ … ] as JSON' : type === 'object' ? '{ … } as JSON' : 'JSON';
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
  const { key, shiftKey, ctrlKey, metaKey, nativeEvent } = event;
  if (key !== 'Enter' || shiftKey || ctrlKey || metaKey || nativeEvent.isComposing) return;
  event.preventDefault();
  if (!event.repeat) event.currentTarget.form?.requestSubmit();
}

/** The input for one field. */
export function Control({ field, text, onText, ...attributes }: Props) {
  const { control, choices } = field;
  const placeholder = placeholderOf(field);
  const bound = {
    ...attributes,
    value: text,
    onChange: (event: { target: { value: string } }) => onText(event.target.value),
  };

  if (control === 'choice') {
    const unset = placeholder ? `Default (${placeholder})` : 'Not set';
    return (
      <select {...bound} data-empty={text === ''}>
        <option value="">{field.required ? 'Choose…' : unset}</option>
        {choices.map(({ label }, at) => (
          <option key={at} value={at}>
            {label}
          </option>
        ))}
      </select>
    );
  }

  if (control === 'choices') {
    const chosen = linesOf(text).map(Number);
    const toggle = (at: number) =>
      onText(
        (chosen.includes(at) ? chosen.filter((one) => one !== at) : [...chosen, at]).join('\n'),
      );
    return (
      <div {...attributes} role="group" className="choices">
        {choices.map(({ label }, at) => (
          <label key={at}>
            <input type="checkbox" checked={chosen.includes(at)} onChange={() => toggle(at)} />
            {label}
          </label>
        ))}
      </div>
    );
  }

  if (control === 'number')
    return <input {...bound} placeholder={placeholder} autoComplete="off" />;

  // Even short text gets a textarea, since an input drops the line breaks of what is pasted.
  return (
    <textarea
      {...bound}
      className={control}
      rows={control === 'text' ? 1 : 3}
      placeholder={placeholder}
      spellCheck={false}
      autoCapitalize="off"
      onKeyDown={control === 'text' ? submitOnEnter : undefined}
    />
  );
}
