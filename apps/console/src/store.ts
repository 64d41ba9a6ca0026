import { useSyncExternalStore } from 'react';

/** A value that outlives the components that show it. */
export class Store<Value> {
  readonly #listeners = new Set<() => void>();
  private value: Value;

  constructor(value: Value) {
    this.value = value;
  }

  readonly get = (): Value => this.value;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  set(value: Value): void {
    this.value = value;
    for (const listener of this.#listeners) listener();
  }
}

/** A store's current value. */
export const useStore = <Value>(store: Store<Value>): Value =>
  useSyncExternalStore(store.subscribe, store.get);
