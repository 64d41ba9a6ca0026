import type { ElicitResult } from '@modelcontextprotocol/client';
import { useEffect, useMemo, useRef, useState } from 'react';
import { fieldsOf } from './fields.ts';
import { Form } from './form.tsx';
import type { Question } from './questions.ts';
import { defaultTexts } from './values.ts';

// The second half of a double click must not answer a question that has just appeared under it.
const UNREAD_MS = 500;

/**
 * A running call's question. The focus starts on its text, and no shortcut answers it, so the keys
 * that ran the call cannot also accept. Escape dismisses it.
 */
export function QuestionDialog({ question }: { question: Question }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const fields = useMemo(() => fieldsOf(question.requestedSchema), [question]);
  const [texts, setTexts] = useState(() => defaultTexts(fields));
  const [unread, setUnread] = useState(true);
  useEffect(() => {
    dialog.current?.showModal();
    const timer = setTimeout(() => setUnread(false), UNREAD_MS);
    return () => clearTimeout(timer);
  }, []);

  function answer(result: ElicitResult) {
    if (unread && result.action !== 'cancel') return;
    question.answer(result);
    // Closing, unlike removal, gives the focus back to where it was.
    dialog.current?.close();
  }

  return (
    <dialog
      ref={dialog}
      aria-labelledby="asker"
      aria-describedby="question"
      onClose={() => answer({ action: 'cancel' })}
    >
      <h2 id="asker">
        <code>{question.from}</code> asks
      </h2>
      <p id="question" className="question" tabIndex={0}>
        {question.message}
      </p>
      <Form
        fields={fields}
        texts={texts}
        onTexts={setTexts}
        // The protocol allows a question only flat fields, so these are its primitives.
        onSubmit={(values) =>
          answer({ action: 'accept', content: values as ElicitResult['content'] })
        }
      >
        <button
          type="button"
          className="button"
          aria-disabled={unread}
          onClick={() => answer({ action: 'decline' })}
        >
          Decline
        </button>
        <button className="button primary" aria-disabled={unread}>
          {fields.length > 0 ? 'Send answer' : 'Accept'}
        </button>
      </Form>
    </dialog>
  );
}
