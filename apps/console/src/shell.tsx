import { KeyRound, LogOut } from 'lucide-react';
import { useRef, useState } from 'react';
import { listPrompts, listResources, listTools } from './catalog/entries.ts';
import { Workbenches } from './catalog/workbench.ts';
import { QuestionDialog } from './form/question-dialog.tsx';
import type { Connection } from './gateway/connection.ts';
import { signOut } from './gateway/sign-in.ts';
import { ActivityPage } from './pages/activity.tsx';
import { CatalogPage } from './pages/catalog.tsx';
import { ConnectPage } from './pages/connect.tsx';
import { OverviewPage } from './pages/overview.tsx';
import { href, route } from './route.ts';
import { useStore } from './store.ts';
import { Badge } from './ui/badge.tsx';
import { Boundary } from './ui/boundary.tsx';
import logo from './ui/logo.svg';
import { ThemeButton } from './ui/theme-button.tsx';

function pagesOf(connection: Connection, benches: Workbenches) {
  return Object.entries({
    ...(connection.session.admin && { Overview: <OverviewPage connection={connection} /> }),
    Tools: <CatalogPage connection={connection} benches={benches} page="tools" list={listTools} />,
    Resources: (
      <CatalogPage
        connection={connection}
        benches={benches}
        page="resources"
        list={listResources}
      />
    ),
    Prompts: (
      <CatalogPage connection={connection} benches={benches} page="prompts" list={listPrompts} />
    ),
    Activity: <ActivityPage connection={connection} />,
    Connect: <ConnectPage connection={connection} />,
  }).map(([title, view]) => ({ id: title.toLowerCase(), title, view }));
}

/** The top bar, the page that the address names, and any open question. */
export function Shell({ connection }: { connection: Connection }) {
  const { caller, version } = connection.session;
  const { page } = useStore(route);
  const online = useStore(connection.online);
  const [question] = useStore(connection.questions);
  const main = useRef<HTMLElement>(null);
  const [benches] = useState(() => new Workbenches());
  const pages = pagesOf(connection, benches);
  const current = pages.find(({ id }) => id === page) ?? pages[0];

  return (
    <>
      <title>{`${current?.title} · Plugdeck`}</title>
      <button className="button skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <header className="bar">
        <a className="brand" href={href('')}>
          <img src={logo} alt="" /> Plugdeck <span>{version}</span>
        </a>
        <nav aria-label="Pages">
          {pages.map(({ id, title }) => (
            <a key={id} href={href(id)} aria-current={id === current?.id && 'page'}>
              {title}
            </a>
          ))}
        </nav>
        <div className="account">
          <span role="status">{!online && <Badge tone="bad">Offline, retrying</Badge>}</span>
          {caller && (
            <span className="caller" title="Signed in as">
              <KeyRound /> <span>{caller.replace(/^key:/, '')}</span>
            </span>
          )}
          {caller && (
            <button
              className="icon-button"
              aria-label="Sign out"
              title="Sign out"
              onClick={() => signOut()}
            >
              <LogOut />
            </button>
          )}
          <ThemeButton />
        </div>
      </header>
      <main key={current?.id} ref={main} tabIndex={-1}>
        <Boundary>{current?.view}</Boundary>
      </main>
      {question && (
        <QuestionDialog key={question.id} question={question} from={benches.running()} />
      )}
    </>
  );
}
