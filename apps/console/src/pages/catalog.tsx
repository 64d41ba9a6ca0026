import { ArrowLeft, SearchX } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { ArgumentsPanel } from '../catalog/arguments-panel.tsx';
import {
  type Entry,
  listPrompts,
  listResources,
  listTools,
  resourceAt,
} from '../catalog/entries.ts';
import { EntryList } from '../catalog/entry-list.tsx';
import type { Workbenches } from '../catalog/workbench.ts';
import type { Connection } from '../gateway/connection.ts';
import { loader } from '../gateway/loader.ts';
import { OpenResource } from '../result/block.tsx';
import { ResultPanel } from '../result/result-panel.tsx';
import { href, route } from '../route.ts';
import { useStore } from '../store.ts';
import { Badge } from '../ui/badge.tsx';
import { Boundary } from '../ui/boundary.tsx';
import { Empty } from '../ui/empty.tsx';

const LISTS = {
  tools: loader(listTools),
  resources: loader(listResources),
  prompts: loader(listPrompts),
};

const EFFECTS = {
  read: <Badge tone="good">Read-only</Badge>,
  write: <Badge tone="warn">Writes</Badge>,
  destroy: <Badge tone="bad">May delete or overwrite</Badge>,
};

function Detail({
  connection,
  benches,
  entry,
}: Pick<Props, 'connection' | 'benches'> & { entry: Entry }) {
  const [bench] = useState(() => benches.of(entry));
  const run = useStore(bench.run);
  const open = (uri: string) => {
    const resource = resourceAt(uri);
    void benches.of(resource).start(resource, {});
    location.hash = href('resources', uri);
  };
  return (
    <>
      <header className="entry-head">
        <div>
          <h1 tabIndex={-1}>{entry.title ?? entry.name}</h1>
          {entry.title && <code>{entry.name}</code>}
          {entry.effect && EFFECTS[entry.effect]}
        </div>
        {entry.description && <p>{entry.description}</p>}
      </header>
      <div className="workbench">
        <ArgumentsPanel client={connection.client} entry={entry} bench={bench} />
        <OpenResource value={open}>
          <ResultPanel connection={connection} entry={entry} run={run} />
        </OpenResource>
      </div>
    </>
  );
}

interface Props {
  connection: Connection;
  benches: Workbenches;
  page: keyof typeof LISTS;
}

/** Tools, resources or prompts: the list, and the one that is open. */
export function CatalogPage({ connection, benches, page }: Props) {
  const { item } = useStore(route);
  const useEntries = LISTS[page];
  const { value: entries, error } = useEntries(connection);
  const running = useStore(benches.running);
  const listed = item ? entries?.find(({ name }) => name === item) : entries?.[0];
  // A result may link to a resource that no list holds.
  const entry =
    listed ?? (item && page === 'resources' && !item.includes('{') ? resourceAt(item) : undefined);
  const pane = useRef<HTMLDivElement>(null);
  const [picks, setPicks] = useState(0);

  // The focus follows a pick from the list, so that Tab goes on to the form.
  useEffect(() => {
    if (picks > 0) pane.current?.querySelector('h1')?.focus();
  }, [picks, item]);

  return (
    <div className="catalog" data-open={Boolean(item || error || entries?.length === 0)}>
      <EntryList
        page={page}
        entries={entries}
        current={listed}
        running={running}
        onPick={() => setPicks(picks + 1)}
      />
      <div key={entry?.name} className="detail" ref={pane}>
        {item && (
          <a className="back" href={href(page)}>
            <ArrowLeft /> All {page}
          </a>
        )}
        {error && (
          <p className="failure" role="alert">
            {error}
          </p>
        )}
        {entry && (
          <Boundary>
            <Detail connection={connection} benches={benches} entry={entry} />
          </Boundary>
        )}
        {entries && !entry && (
          <Empty icon={<SearchX />} title={item ? `“${item}” is not here` : `No ${page}`}>
            No plugin offers {item ? 'it' : 'any'}, or your profile does not allow{' '}
            {item ? 'it' : 'them'}.
          </Empty>
        )}
      </div>
    </div>
  );
}
