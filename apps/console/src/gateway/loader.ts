import { useEffect, useState } from 'react';
import { messageOf } from '../format.ts';
import { useStore } from '../store.ts';
import type { Connection } from './connection.ts';

/**
 * Makes a hook for what `load` last gave. It loads again on each visit and whenever the gateway's
 * lists change. The old value stays meanwhile, so results can be reached while the gateway is down.
 */
export function loader<Value>(load: (connection: Connection) => Promise<Value>) {
  const latest = new WeakMap<Connection, Value>();

  return function useLoaded(connection: Connection): { value?: Value; error?: string } {
    const changes = useStore(connection.changes);
    const silent = useStore(connection.silentSince) !== undefined;
    const [value, setValue] = useState(() => latest.get(connection));
    const [error, setError] = useState<string>();
    useEffect(() => {
      if (silent) return undefined;
      let wanted = true;
      const show = (loaded: Value) => {
        latest.set(connection, loaded);
        setValue(loaded);
        setError(undefined);
      };
      load(connection).then(
        (loaded) => wanted && show(loaded),
        (cause: unknown) => wanted && setError(messageOf(cause)),
      );
      return () => void (wanted = false);
    }, [connection, changes, silent]);
    return { value, error: silent ? undefined : error };
  };
}
