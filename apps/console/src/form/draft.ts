import { isRecord, pretty } from '../json.ts';
import type { Field } from './fields.ts';
import { type Texts, readValues, textsOf } from './values.ts';

/** The ways to edit arguments. */
export const MODES = ['Form', 'JSON'] as const;
type Mode = (typeof MODES)[number];

/** Arguments as typed so far. What was typed in one mode stays until the other mode is edited. */
export interface Draft {
  mode: Mode;
  /** The mode of the last edit. The other mode shows a translation of it. */
  edited: Mode;
  texts: Record<Mode, Texts>;
  /** What the translation left out. */
  notice?: string;
}

/** The one input of the JSON mode. */
export const WHOLE: Field = {
  name: 'arguments',
  description: 'Sent as written.',
  required: true,
  control: 'json',
  type: 'object',
  choices: [],
};

/** Nothing typed yet. */
export const EMPTY_DRAFT: Draft = {
  mode: 'Form',
  edited: 'Form',
  texts: { Form: new Map(), JSON: new Map() },
};

/** The draft after typing in its current mode. */
export const withTexts = ({ mode, texts }: Draft, typed: Texts): Draft => ({
  mode,
  edited: mode,
  texts: { ...texts, [mode]: typed },
});

function toJson(fields: readonly Field[], { Form }: Draft['texts']) {
  const { values, problems } = readValues(fields, Form);
  // What cannot be read yet comes along as the text that it is.
  const unread = [...Form].filter(([name, text]) => text && problems.has(name));
  return { texts: new Map([[WHOLE.name, pretty({ ...Object.fromEntries(unread), ...values })]]) };
}

function toForm(fields: readonly Field[], texts: Draft['texts']) {
  const args = readValues([WHOLE], texts.JSON).values[WHOLE.name];
  if (!isRecord(args)) {
    return { texts: texts.Form, notice: 'The JSON cannot be read yet, so the form is as it was.' };
  }
  const given = new Map(Object.entries(args));
  const form = textsOf(fields, ({ name }) => given.get(name));
  const { values } = readValues(fields, form);
  const changed = [...given.keys()].filter((name) => pretty(values[name]) !== pretty(args[name]));
  const notice = `The form cannot hold ${changed.join(', ')} as the JSON has it.`;
  return { texts: form, notice: changed.length > 0 ? notice : undefined };
}

/** The draft in another mode. */
export function inMode(draft: Draft, mode: Mode, fields: readonly Field[]): Draft {
  if (mode === draft.edited) return { ...draft, mode, notice: undefined };
  const { texts, ...rest } = (mode === 'JSON' ? toJson : toForm)(fields, draft.texts);
  return { ...draft, ...rest, mode, texts: { ...draft.texts, [mode]: texts } };
}
