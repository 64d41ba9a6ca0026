import { KeyRound, LogOut } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { Workbenches } from './catalog/workbench.ts';
import { QuestionDialog } from './form/question-dialog.tsx';
import { questions } from './form/questions.ts';
import { clock } from './format.ts';
import type { Session } from './gateway/api.ts';
import type { Connection } from './gateway/connection.ts';
import { signOut } from './gateway/sign-in.ts';
import { ActivityPage } from './pages/activity.tsx';
import { CatalogPage } from './pages/catalog.tsx';
import { ConnectPage } from './pages/connect.tsx';
import { ConnectionsPage } from './pages/connections.tsx';
import { OverviewPage } from './pages/overview.tsx';
import { TasksPage } from './pages/tasks.tsx';
import { href, route } from './route.ts';
import { useStore } from './store.ts';
import { Boundary } from './ui/boundary.tsx';
import logo from './ui/logo.svg';
import { ThemeButton } from './ui/theme-button.tsx';

function pagesOf(connection: Connection, benches: Workbenches, { admin, signsIn }: Session) {
  return Object.entries({
    ...(admin && { Overview: <OverviewPage connection={connection} /> }),
    Tools: <CatalogPage connection={connection} benches={benches} page="tools" />,
    Resources: <CatalogPage connection={connection} benches={benches} page="resources" />,
    Prompts: <CatalogPage connection={connection} benches={benches} page="prompts" />,
    Tasks: <TasksPage connection={connection} />,
    Activity: <ActivityPage key={String(admin)} connection={connection} />,
    ...(signsIn && { Connections: <ConnectionsPage connection={connection} /> }),
    Connect: <ConnectPage connection={connection} />,
  }).map(([title, view]) => ({ id: title.toLowerCase(), title, view }));
}

const askBeforeLeaving = (event: BeforeUnloadEvent) => event.preventDefault();

/** The top bar, the page that the address names, and any open question. */
export function Shell({ connection }: { connection: Connection }) {
  const session = useStore(connection.session);
  const { caller, version } = session;
  const { page, item } = useStore(route);
  const silentSince = useStore(connection.silentSince);
  const [question] = useStore(questions);
  const main = useRef<HTMLElement>(null);
  const [benches] = useState(() => new Workbenches(connection));
  const running = useStore(benches.running).size;
  const pages = pagesOf(connection, benches, session);
  const current = pages.find(({ id }) => id === page) ?? pages[0];

  // Leaving the page cancels its calls.
  useEffect(() => {
    if (running > 0) addEventListener('beforeunload', askBeforeLeaving);
    return () => removeEventListener('beforeunload', askBeforeLeaving);
  }, [running]);

  return (
    <>
      <title>{[item, current?.title, 'Plugdeck'].filter(Boolean).join(' · ')}</title>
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
          {caller && (
            <span className="caller" title={`Signed in as ${caller}`}>
              <KeyRound /> <span>{caller.replace(/^key:/, '')}</span>
            </span>
          )}
          {caller && (
            <button
              className="icon-button"
              aria-label="Sign out"
              title="Sign out"
              onClick={() =>
                (running === 0 || confirm('Sign out, and cancel the running calls?')) && signOut()
              }
            >
              <LogOut />
            </button>
          )}
          <ThemeButton />
        </div>
      </header>
      {silentSince !== undefined && (
        <p className="offline" role="alert">
          <strong>Offline.</strong> The gateway has not answered since {clock(silentSince)}, so this
          page may be out of date. Retrying…
        </p>
      )}
      <main key={current?.id} ref={main} tabIndex={-1}>
        <Boundary>{current?.view}</Boundary>
      </main>
      {question && <QuestionDialog key={question.id} question={question} />}
    </>
  );
}
