import { StartupError } from '../kernel/startup-error.js';
import type { Remove } from '../plugin/deck.js';
import { Catalog } from './catalog.js';
import type { Entry } from './entry.js';

/** The entries that plugins have added. Each change leads to a new catalog. */
export class Registry {
  readonly #entries = new Map<string, Entry>();
  readonly #onChange: (before: Catalog) => void;
  #catalog?: Catalog;
  #announced?: Catalog;

  /** `onChange` runs once for all the changes of one turn of the event loop. */
  constructor(onChange: (before: Catalog) => void) {
    this.#onChange = onChange;
  }

  get catalog(): Catalog {
    return (this.#catalog ??= new Catalog([...this.#entries.values()]));
  }

  add(entry: Entry): Remove {
    const key = `${entry.kind} ${entry.name}`;
    const other = this.#entries.get(key);
    if (other) throw duplicate(other, entry);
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
