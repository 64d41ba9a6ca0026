import { Search } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef, useState } from 'react';
import { href } from '../route.ts';
import type { Entry } from './entries.ts';

const MOST_SHOWN = 300;

/** The entries that hold every word, by plugin. Those that hold them in the name come first. */
function search(entries: Entry[], query: string) {
  const words = query.toLowerCase().split(/\s+/);
  const holds = (...texts: (string | undefined)[]) => {
    const all = texts.join(' ').toLowerCase();
    return words.every((word) => all.includes(word));
  };
  const found = new Set([
    ...entries.filter(({ name }) => name === query),
    ...entries.filter(({ name }) => holds(name)),
    ...entries.filter((one) => holds(one.name, one.title, one.description, one.plugin)),
  ]);
  const groups = new Map<string, Entry[]>();
  for (const entry of [...found].slice(0, MOST_SHOWN)) {
    const { plugin = 'other' } = entry;
    groups.set(plugin, [...(groups.get(plugin) ?? []), entry]);
  }
  return { groups, count: found.size };
}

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
  onPick: () => void;
}

/** The searchable list. `/` jumps to the search, and the arrow keys walk the list. */
export function EntryList({ page, entries = [], current, onPick }: Props) {
  const [query, setQuery] = useState('');
  const box = useRef<HTMLInputElement>(null);
  const { groups, count } = search(entries, query.trim());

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
                tabIndex={entry === current || !current ? 0 : -1}
                onClick={onPick}
              >
                {entry.name}
              </a>
            ))}
          </section>
        ))}
        {query && count === 0 && <p className="help">Nothing matches “{query}”.</p>}
        {count > MOST_SHOWN && (
          <p className="help">{(count - MOST_SHOWN).toLocaleString()} more. Search to find them.</p>
        )}
      </div>
    </nav>
  );
}
