import { Search } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef, useState } from 'react';
import { href } from '../route.ts';
import { Badge } from '../ui/badge.tsx';
import type { Entry } from './entries.ts';
import { search } from './search.ts';
import { keyOf } from './workbench.ts';

const MOST_SHOWN = 300;

function moveWithArrows(event: KeyboardEvent<HTMLElement>) {
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input, a')];
  const at = stops.findIndex((stop) => stop === event.target);
  if (event.key === 'Enter' && at === 0 && !event.nativeEvent.isComposing) stops[1]?.click();
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
  event.preventDefault();
  stops[at + (event.key === 'ArrowDown' ? 1 : -1)]?.focus();
}

interface Props {
  page: string;
  entries?: Entry[];
  current?: Entry;
  /** The keys of the entries with a call in progress. */
  running: ReadonlySet<string>;
  onPick: () => void;
}

/** The searchable list. `/` jumps to the search, and the arrow keys walk the list. */
export function EntryList({ page, entries = [], current, running, onPick }: Props) {
  const [query, setQuery] = useState('');
  const box = useRef<HTMLInputElement>(null);
  const found = search(entries, query.trim());
  const shown = found.slice(0, MOST_SHOWN);
  const groups = Map.groupBy(shown, ({ plugin }) => plugin ?? 'other');
  // Tab stops once in the list: at the best match or, without a search, at the open entry.
  const tabStop = !query && current && shown.includes(current) ? current : shown[0];

  useEffect(() => {
    const jump = (event: globalThis.KeyboardEvent) => {
      if (event.key !== '/' || document.activeElement?.matches('textarea, [type=search], form *'))
        return;
      event.preventDefault();
      box.current?.focus();
      box.current?.select();
    };
    addEventListener('keydown', jump);
    return () => removeEventListener('keydown', jump);
  }, []);

  return (
    <nav className="entries" aria-label={page} onKeyDown={moveWithArrows}>
      <div className="search">
        <Search />
        <input
          ref={box}
          type="search"
          aria-label={`Search ${page}`}
          placeholder={`Search ${page}`}
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
        {!query && <kbd>/</kbd>}
      </div>
      <div className="groups">
        {[...groups].map(([plugin, members]) => (
          <section key={plugin}>
            <h2>{plugin}</h2>
            {members.map((entry) => (
              <a
                key={entry.name}
                href={href(page, entry.name)}
                title={entry.title}
                aria-current={entry === current}
                tabIndex={entry === tabStop ? 0 : -1}
                onClick={onPick}
              >
                {entry.name}
                {running.has(keyOf(entry)) && <Badge tone="busy">Running</Badge>}
              </a>
            ))}
          </section>
        ))}
        {query && found.length === 0 && <p className="help">Nothing matches “{query}”.</p>}
        {found.length > MOST_SHOWN && (
          <p className="help">
            {(found.length - MOST_SHOWN).toLocaleString()} more. Search to find them.
          </p>
        )}
      </div>
    </nav>
  );
}
