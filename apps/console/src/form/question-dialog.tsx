import type { ElicitResult } from '@modelcontextprotocol/client';
import { useEffect, useMemo, useRef, useState } from 'react';
import type { Question } from '../gateway/connection.ts';
import { fieldsOf } from './fields.ts';
import { Form } from './form.tsx';
import { defaultTexts } from './values.ts';

/** A running call's question. Escape dismisses it. */
export function QuestionDialog({ question, from }: { question: Question; from: string[] }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const fields = useMemo(() => fieldsOf(question.requestedSchema), [question]);
  const [texts, setTexts] = useState(() => defaultTexts(fields));
  useEffect(() => dialog.current?.showModal(), []);

  function answer(result: ElicitResult) {
    question.answer(result);
    // Closing, unlike removal, gives the focus back to where it was.
    dialog.current?.close();
  }

  return (
    <dialog ref={dialog} aria-labelledby="asker" onClose={() => answer({ action: 'cancel' })}>
      <h2 id="asker">{from.join(' or ')} asks</h2>
      <p className="question">{question.message}</p>
      <Form
        fields={fields}
        texts={texts}
        onTexts={setTexts}
        // The protocol allows a question only flat fields, so these are its primitives.
        onSubmit={(values) =>
          answer({ action: 'accept', content: values as ElicitResult['content'] })
        }
      >
        <button type="button" className="button" onClick={() => answer({ action: 'decline' })}>
          Decline
        </button>
        <button className="button primary">{fields.length > 0 ? 'Send answer' : 'Accept'}</button>
      </Form>
    </dialog>
  );
}
