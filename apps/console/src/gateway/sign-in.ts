import { messageOf } from '../format.ts';
import { Store } from '../store.ts';
import { Api, Refused } from './api.ts';
import { Connection } from './connection.ts';

type Access =
  | { state: 'starting' }
  | { state: 'in'; connection: Connection }
  | { state: 'out'; refusal?: string }
  | { state: 'failed'; message: string };

// Not a cookie, which the browser would also send for other sites' requests and to other ports.
const KEY = 'plugdeck.token';

/** Whether the gateway lets this page in. */
export const access = new Store<Access>({ state: 'starting' });

function become(next: Access) {
  const before = access.get();
  access.set(next);
  if (before.state === 'in') before.connection.close();
}

/** Forgets the token, and stops the calls in progress. */
export function signOut(refusal?: string): void {
  sessionStorage.removeItem(KEY);
  become({ state: 'out', refusal });
}

/** Connects with a token: by default the one that this tab has, if any. */
export async function signIn(token = sessionStorage.getItem(KEY) ?? ''): Promise<void> {
  const api = new Api(token);
  try {
    if (!token && (await api.guarded())) return signOut();
    const connection = new Connection(api, await api.session());
    await connection.open((reason) =>
      signOut(
        token ? `The gateway no longer lets you in. ${reason}` : 'The gateway now asks for a key.',
      ),
    );
    sessionStorage.setItem(KEY, token);
    become({ state: 'in', connection });
  } catch (error) {
    const formIsOpen = access.get().state === 'out';
    if (formIsOpen || (token && error instanceof Refused)) signOut(messageOf(error));
    else become({ state: 'failed', message: messageOf(error) });
  }
}
