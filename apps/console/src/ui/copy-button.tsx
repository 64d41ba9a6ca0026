import { Check, Copy } from 'lucide-react';
import { useEffect, useState } from 'react';

const SHOWN_MS = 1500;

async function copy(text: string) {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // Over plain HTTP from another machine, a browser offers only the older way.
  const fill = (event: ClipboardEvent) => {
    event.preventDefault();
    event.clipboardData?.setData('text/plain', text);
  };
  document.addEventListener('copy', fill);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  if (!copied) throw new Error('The browser refused.');
}

/** Puts text on the clipboard. */
export function CopyButton({ text }: { text: () => string }) {
  const [label, setLabel] = useState('Copy');
  useEffect(() => {
    const timer = setTimeout(() => setLabel('Copy'), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [label]);
  const onClick = () =>
    void copy(text()).then(
      () => setLabel('Copied'),
      () => setLabel('Not copied'),
    );
  return (
    <button type="button" className="button small" aria-live="polite" onClick={onClick}>
      {label === 'Copied' ? <Check /> : <Copy />} {label}
    </button>
  );
}
