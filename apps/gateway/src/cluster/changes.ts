import type { EntryInfo } from '@plugdeck/core';
import { ANONYMOUS, type Kernel } from '@plugdeck/core/host';
import type { Message } from './messages.ts';

type Change = Pick<Message, 'entries' | 'updated'>;

/** Lets a change on one replica reach the clients of all. Each replica filters by caller itself. */
export function shareChanges(
  { audiences }: Kernel,
  publish: (change: Change) => void,
  subscriptionsChanged: () => void,
) {
  const relay = {
    subscriptionsChanged,
    entriesChanged: (entries: readonly EntryInfo[]) =>
      entries.length > 0 && publish({ entries: [...entries] }),
  };
  audiences.relays.add(relay);
  // A plugin reports only what is watched, so this replica watches for the others' clients too.
  const others = audiences.join(
    ANONYMOUS,
    (event) => event.kind === 'resource_updated' && publish({ updated: event.uri }),
    true,
  );
  let watched = new Set<string>();

  return {
    hear({ entries, updated }: Change) {
      if (entries) audiences.entriesChanged(entries);
      if (updated !== undefined) audiences.resourceChanged(updated, true);
    },
    watchForOthers(uris: Set<string>) {
      if (!audiences.relays.has(relay)) return;
      for (const uri of watched) if (!uris.has(uri)) others.unsubscribe(uri);
      watched = uris;
      for (const uri of uris) {
        try {
          if (!others.has(uri)) others.subscribe(uri);
        } catch {
          // This replica has no such resource, or no room. The next heartbeat tries again.
        }
      }
    },
    close() {
      audiences.relays.delete(relay);
      others.close();
    },
  };
}
