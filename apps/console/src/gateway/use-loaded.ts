import { useEffect, useState } from 'react';
import { messageOf } from '../format.ts';
import { useStore } from '../store.ts';
import type { Connection } from './connection.ts';

/** What `load` last gave. It loads again whenever the gateway's lists change. */
export function useLoaded<Value>(
  connection: Connection,
  load: (connection: Connection) => Promise<Value>,
): { value?: Value; error?: string } {
  const changes = useStore(connection.changes);
  const [state, setState] = useState<{ value?: Value; error?: string }>({});
  useEffect(() => {
    let wanted = true;
    load(connection).then(
      (value) => wanted && setState({ value }),
      (error: unknown) => wanted && setState({ error: messageOf(error) }),
    );
    return () => void (wanted = false);
  }, [connection, load, changes]);
  return state;
}
