import type { Caller, EntryInfo } from '../plugin/call.ts';
import type { Entry, PromptEntry, ResourceEntry, ToolEntry } from './entry.ts';
import { foldersOf } from './skill-folder.ts';

/** The entry that a request names, with the variables in a resource's URI. */
export interface Match {
  entry: Entry;
  variables?: Record<string, string>;
}

/** Whether an entry only leads to what other tools give. */
export const isAuxiliary = (entry: Entry) => entry.kind === 'tool' && entry.auxiliary === true;

/** Gives each caller entries of its own, beside those that all share. */
export interface Scopes {
  /** The scope that a caller is in. It has no spaces, and is the same on every replica. */
  of(caller: Caller): string;
  /** Adds a caller's entries, if they are still due: those that may be called `target`, or all. */
  prepare(caller: Caller, target?: string): Promise<unknown> | undefined;
}

/** Leaves out the auxiliary tools that would lead nowhere. */
function withUsefulAuxiliaries(entries: readonly Entry[]): Entry[] {
  const tools = entries.filter((entry) => entry.kind === 'tool' && !entry.auxiliary);
  const changes = tools.some(({ effect }) => effect !== 'read');
  return entries.filter(
    (entry) => !isAuxiliary(entry) || (entry.effect === 'read' ? tools.length > 0 : changes),
  );
}

/** Entries at one moment. It never changes, so whatever is derived from it can be cached. */
export class Catalog {
  readonly tools = new Map<string, ToolEntry>();
  readonly prompts = new Map<string, PromptEntry>();
  readonly resources = new Map<string, ResourceEntry>();
  readonly templates = new Map<string, ResourceEntry>();
  readonly #views = new WeakMap<object, Catalog>();
  /** By a view's address, the tools that it shows. */
  readonly #shown = new Map<string, ToolEntry[]>();
  readonly #listReplaced: boolean;
  readonly #scoped = new Map<string, Catalog>();
  readonly #byScope: Map<string | undefined, Entry[]>;
  readonly #scopes?: Scopes;
  /** The entries of every scope. */
  readonly all: readonly Entry[];
  /** Without those of any scope, unless this catalog is one scope's. */
  readonly entries: readonly Entry[];

  constructor(all: readonly Entry[], scopes?: Scopes) {
    this.all = all;
    this.#scopes = scopes;
    this.#byScope = Map.groupBy(all, ({ scope }) => scopes && scope);
    const entries = (this.entries = withUsefulAuxiliaries(this.#byScope.get(undefined) ?? []));
    for (const entry of entries) {
      if (entry.kind === 'tool') this.tools.set(entry.name, entry);
      else if (entry.kind === 'prompt') this.prompts.set(entry.name, entry);
      else (entry.match ? this.templates : this.resources).set(entry.name, entry);
    }
    for (const tool of this.tools.values())
      if (tool.viewUri) this.#shown.getOrInsert(tool.viewUri, []).push(tool);
    this.#listReplaced = entries.some((entry) => entry.kind === 'tool' && entry.replacesList);
  }

  /** Whether lists show an entry. One that they do not show can still be used. */
  lists(entry: Entry): boolean {
    if (entry.kind === 'tool') return !this.#listReplaced || isAuxiliary(entry);
    return entry.kind === 'prompt' || !entry.hidden;
  }

  /** The scope that a caller is in, if there are any. */
  scopeOf(caller: Caller): string | undefined {
    return this.#scopes?.of(caller);
  }

  /** The shared entries, and those of one scope. */
  inScope(scope: string | undefined): Catalog {
    if (scope === undefined || !this.#byScope.has(scope)) return this;
    return this.#scoped.getOrInsertComputed(scope, () => {
      const own = this.#byScope.get(scope)?.filter(({ kind, name }) => !this.find(kind, name));
      return new Catalog([...(this.#byScope.get(undefined) ?? []), ...(own ?? [])]);
    });
  }

  /** All that exists for a caller, whether or not it may use it. */
  of(caller: Caller): Catalog {
    return this.inScope(this.scopeOf(caller));
  }

  /** The part that a caller may use. */
  visibleTo(caller: Caller): Catalog {
    const whole = this.of(caller);
    if (whole !== this) return whole.visibleTo(caller);
    if (!caller.sees) return this;
    return this.#views.getOrInsertComputed(caller.sees, () => {
      const usable = this.entries.filter((entry) => this.#mayUse(caller, entry, entry.name));
      const variants = usable.map((entry) => entry.variantFor?.(caller) ?? entry);
      return new Catalog(variants);
    });
  }

  /** Whether a caller may use one of these entries under this name. */
  allows(caller: Caller, entry: Entry, target: string): boolean {
    return isAuxiliary(entry)
      ? this.visibleTo(caller).tools.has(target)
      : this.#mayUse(caller, entry, target);
  }

  /** A view goes with its tools: it is for whoever may use one, unless a rule denies it. */
  #mayUse(caller: Caller, entry: Entry, target: string) {
    const tools = entry.kind === 'resource' ? this.#shown.get(target) : undefined;
    if (!tools) return mayUse(caller, entry, target);
    return (
      tools.some((tool) => mayUse(caller, tool, tool.name)) &&
      mayUse(caller, { ...entry, isView: true }, target)
    );
  }

  /** The skills in whose folders `uri` lies, innermost first. */
  skillsAround(uri: string): ResourceEntry[] {
    if (!uri.startsWith('skill://')) return [];
    return foldersOf(uri).flatMap((folder) => this.resources.get(`${folder}SKILL.md`) ?? []);
  }

  /** Finds a tool or prompt by name, or a resource by URI. */
  find(kind: EntryInfo['kind'], target: string): Match | undefined {
    const byName = kind === 'tool' ? this.tools : kind === 'prompt' ? this.prompts : this.resources;
    const entry = byName.get(target);
    if (entry) return { entry };
    if (kind === 'prompt') return undefined;
    if (kind === 'tool') return fallbackAmong(this.tools, target);
    const skill = this.skillsAround(target).find(({ folder }) => folder?.has(target));
    if (skill) return { entry: skill };
    for (const template of this.templates.values()) {
      const variables = template.match?.(target);
      if (variables) return { entry: template, variables };
    }
    return fallbackAmong(this.templates, target);
  }
}

function fallbackAmong(entries: ReadonlyMap<string, Entry>, target: string): Match | undefined {
  const entry = entries.values().find(({ relay }) => relay?.fallback?.(target));
  return entry && { entry, variables: {} };
}

/** Whether a caller may use an entry under this name. A template's member must pass by its URI too. */
export function mayUse({ sees }: Caller, entry: Entry, target: string): boolean {
  if (!sees || isAuxiliary(entry) || entry.relay?.standIn) return true;
  if (entry.kind === 'tool' && entry.aliasOf) return sees({ ...entry, name: entry.aliasOf });
  const passes = (info: EntryInfo) =>
    sees(info) && (target === info.name || sees({ ...info, name: target }));
  return entry.sources?.some((source) => passes({ ...entry, source })) ?? passes(entry);
}
