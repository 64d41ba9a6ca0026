import { useEffect, useState } from 'react';
import { messageOf } from '../format.ts';
import type { ServerConnection } from '../gateway/api.ts';
import type { Connection } from '../gateway/connection.ts';
import { href, route } from '../route.ts';
import { useStore } from '../store.ts';
import { Badge } from '../ui/badge.tsx';
import { Page } from '../ui/page.tsx';

const STATES = {
  in: <Badge tone="good">Signed in</Badge>,
  lapsed: <Badge tone="warn">Expired</Badge>,
  out: <Badge tone="idle">Not signed in</Badge>,
};

interface RowProps {
  server: ServerConnection;
  busy: boolean;
  onSignIn: () => void;
  onSignOut: () => void;
}

function Row({ server, busy, onSignIn, onSignOut }: RowProps) {
  const { name, host, state, scope, missingScope } = server;
  return (
    <section className="card server-connection" aria-label={name}>
      <div>
        <h2>
          {name} {STATES[state]}
        </h2>
        <p>{state === 'in' && scope ? `${host} · ${scope}` : host}</p>
        {missingScope && <p>A call needs more access: {missingScope}</p>}
      </div>
      {(state !== 'in' || missingScope) && (
        <button className="button primary" disabled={busy} onClick={onSignIn}>
          Sign in to {name}
        </button>
      )}
      {state !== 'out' && (
        <button className="button" disabled={busy} onClick={onSignOut}>
          Sign out of {name}
        </button>
      )}
    </section>
  );
}

/** The servers that this caller uses under their own account. */
export function ConnectionsPage({ connection: { api, session } }: { connection: Connection }) {
  const { caller = 'everyone who uses this gateway' } = useStore(session);
  const [servers, setServers] = useState<ServerConnection[]>([]);
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();

  async function run(action: () => Promise<unknown>) {
    const fail = (cause: unknown) => setError(messageOf(cause));
    setBusy(true);
    setError(undefined);
    await action().catch(fail);
    await api.connections().then(setServers, fail);
    setBusy(false);
  }

  // The gateway puts the provider's answer, a query, where a link has the server's name.
  const { item } = useStore(route);
  useEffect(() => {
    const answer = item?.startsWith('?') && location.hash !== href('connections') && item;
    if (answer) history.replaceState(null, '', href('connections'));
    void run(async () => answer && api.connection('finish', new URLSearchParams(answer)));
  }, [api, item]);

  const step = (name: 'begin' | 'sign-out', server: string) =>
    api.connection(name, new URLSearchParams({ server }));

  return (
    <Page
      title="Connections"
      lead={`An account that you sign in with here is used for the calls of ${caller}.`}
      error={error}
    >
      {servers.map((server) => (
        <Row
          key={server.name}
          server={server}
          busy={busy}
          onSignIn={() => void run(async () => location.assign(await step('begin', server.name)))}
          onSignOut={() => void run(() => step('sign-out', server.name))}
        />
      ))}
    </Page>
  );
}
