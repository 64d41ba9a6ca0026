import { StartupError } from '../kernel/startup-error.ts';
import type { Caller } from '../plugin/call.ts';
import type { Remove } from '../plugin/deck.ts';
import { Catalog, type Scopes, isAuxiliary } from './catalog.ts';
import type { Entry } from './entry.ts';

const placeOf = (entry: Entry) =>
  entry.relay ? `2${entry.plugin}` : isAuxiliary(entry) ? '1' : '';

// Other servers answer in any order, and a list that changes order defeats a model's prompt cache.
function byPlace(a: Entry, b: Entry) {
  const [first, second] = [placeOf(a), placeOf(b)];
  return first < second ? -1 : first > second ? 1 : 0;
}

type Wait = 'filling' | 'swapping';

/** The entries that plugins have added. Each change leads to a new catalog. */
export class Registry {
  readonly #entries = new Map<string, Entry>();
  readonly #onChange: (before: Catalog) => void;
  #scopes?: Scopes;
  #catalog?: Catalog;
  #announced?: Catalog;
  readonly #waits = new Map<Wait, Promise<void>>();

  /** `onChange` runs once for all the changes of one turn of the event loop. */
  constructor(onChange: (before: Catalog) => void) {
    this.#onChange = onChange;
  }

  get catalog(): Catalog {
    return (this.#catalog ??= new Catalog([...this.#entries.values()].sort(byPlace), this.#scopes));
  }

  /** Lets entries belong to a scope, or with nothing, no longer. */
  useScopes(scopes?: Scopes): void {
    if (scopes !== this.#scopes) this.#change(() => (this.#scopes = scopes));
  }

  /** Settles when a caller's entries are there: those that may be called `target`, or all. */
  filledFor(caller: Caller, target?: string): Promise<unknown> | undefined {
    const own = this.#scopes?.prepare(caller, target);
    return own ? Promise.all([own, this.filling]) : this.filling;
  }

  /** The same for one request, which waits only if it may need an entry that is still due. */
  filledToServe(caller: Caller, kind: Entry['kind'], target: string): Promise<unknown> | undefined {
    if (!this.#scopes && !this.filling) return undefined;
    // A hidden entry waits too, or the delay would tell it from one that does not exist.
    const entry = this.catalog.visibleTo(caller).find(kind, target)?.entry;
    if (!entry || entry.relay?.standIn) return this.filledFor(caller, target);
    return isAuxiliary(entry) ? this.#scopes?.prepare(caller) : undefined;
  }

  /** There while entries are still due at start-up. Lists, and names not yet known, wait for it. */
  get filling(): Promise<void> | undefined {
    return this.#waits.get('filling');
  }

  /** There while plugins are being replaced. Calls wait for it, so that none slips past a guard. */
  get swapping(): Promise<void> | undefined {
    return this.#waits.get('swapping');
  }

  /** Makes requests wait until `work` has settled. */
  holdWhile(wait: Wait, work: Promise<unknown>): Promise<void> {
    const held: Promise<void> = Promise.allSettled([work]).then(() => {
      if (this.#waits.get(wait) === held) this.#waits.delete(wait);
    });
    this.#waits.set(wait, held);
    return held;
  }

  add(entry: Entry): Remove {
    const key = `${entry.scope ?? ''} ${entry.kind} ${entry.name}`;
    const other = this.#entries.get(key);
    const displaced = entry.relay ? undefined : other?.relay?.displaced;
    if (displaced) queueMicrotask(displaced);
    else if (other) throw duplicate(other, entry);
    this.#change(() => this.#entries.set(key, entry));
    return () => {
      if (this.#entries.get(key) === entry) this.#change(() => this.#entries.delete(key));
    };
  }

  #change(apply: () => void) {
    if (!this.#announced) {
      const before = (this.#announced = this.catalog);
      setImmediate(() => {
        this.#announced = undefined;
        this.#onChange(before);
      });
    }
    apply();
    this.#catalog = undefined;
  }
}

function duplicate({ owner: first }: Entry, { kind, name, owner }: Entry) {
  if (first === owner) return new StartupError(`It adds the ${kind} "${name}" twice. Rename one.`);
  const orPrefix = kind === 'resource' ? '' : ', or give it a "prefix"';
  return new StartupError(
    `The ${kind} "${name}" is in both "${first.key}" and "${owner.key}". ` +
      `Under "plugins" in the config, set one of them to false${orPrefix}.`,
  );
}
