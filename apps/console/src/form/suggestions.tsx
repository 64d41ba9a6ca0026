import type { CompleteResult } from '@modelcontextprotocol/client';
import { useEffect, useState } from 'react';
import type { Texts } from './values.ts';

type Completion = CompleteResult['completion'];

/** Asks the server for values that go on from what one input holds, given what the others do. */
export type Suggest = (name: string, texts: Texts) => Promise<Completion>;

const TYPING_MS = 200;
const FIRST_SHOWN = 8;
const NONE: Completion = { values: [] };

interface Props {
  name: string;
  texts: Texts;
  suggest: Suggest;
  onPick: (value: string) => void;
}

/** The server's suggestions for one input. They follow every input of the form. */
export function Suggestions({ name, texts, suggest, onPick }: Props) {
  const [{ values, hasMore }, setCompletion] = useState(NONE);
  const [expanded, setExpanded] = useState(false);
  useEffect(() => {
    let wanted = true;
    const show = (found: Completion) => wanted && setCompletion(found);
    const timer = setTimeout(
      () => void suggest(name, texts).then(show, () => show(NONE)),
      TYPING_MS,
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [suggest, name, texts]);

  const all = [...new Set(values)].filter((value) => value !== texts.get(name));
  const shown = expanded ? all : all.slice(0, FIRST_SHOWN);
  if (all.length === 0) return null;
  return (
    <div className="suggestions" role="group" aria-label={`Suggestions for ${name}`}>
      {shown.map((value) => (
        <button key={value} type="button" onClick={() => onPick(value)}>
          {value}
        </button>
      ))}
      {all.length > FIRST_SHOWN && (
        <button type="button" className="more" onClick={() => setExpanded(!expanded)}>
          {expanded ? 'Fewer' : `${all.length - FIRST_SHOWN}${hasMore ? '+' : ''} more`}
        </button>
      )}
      {hasMore && shown.length === all.length && <span className="help">Type to find more.</span>}
    </div>
  );
}
