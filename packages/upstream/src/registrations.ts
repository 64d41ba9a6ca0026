import { isDeepStrictEqual } from 'node:util';
import type { Tool } from '@modelcontextprotocol/server';
import { type Finding, type RelayDefinition, type Remove, messageOf } from '@plugdeck/core';
import type { NameTable } from './name-table.ts';
import type { Entries } from './entries.ts';
import { keyOf } from './linked-resources.ts';
import type { Approval } from './lock.ts';
import { namesFor, uriPrefix } from './names.ts';
import type { Upstream } from './upstream.ts';

interface Item {
  /** As the server lists it. */
  listed: unknown;
  define(): RelayDefinition;
  remove?: Remove;
}

// Of two items with one name, a server can only ever run one.
const distinct = <Listed>(items: Listed[], key: (item: Listed) => string) => {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(key(item)) && seen.add(key(item)));
};

/** The entries of one server that are in the catalog. Changing them takes `plan`, then `fill`. */
export class Registrations {
  /** What the user should know of its names and of the lock. */
  notes: Finding[] = [];
  /** Its instructions, unless the lock withholds them. */
  instructions?: string;
  #items = new Map<string, Item>();
  readonly entries: Entries;
  private readonly displaced: () => void;

  /** `displaced` runs when a plugin has taken the name of one of them. */
  constructor(entries: Entries, displaced: () => void) {
    this.entries = entries;
    this.displaced = displaced;
  }

  get upstream(): Upstream {
    return this.entries.upstream;
  }

  /** Its tools that the config lets through, whatever the lock says. */
  get tools(): Tool[] {
    const { upstream, filter } = this.entries;
    return distinct(upstream.lists.inventory.tools, ({ name }) => name).filter(({ name }) =>
      filter.hasTool(name),
    );
  }

  /** NameTable a name for each item, and removes the entries that have changed or must give way. */
  plan(table: NameTable, approved: Approval): void {
    const before = this.notes;
    this.notes = [];
    const wanted = new Map([...this.#named(table, approved), ...this.#addressed(table)]);
    for (const [key, old] of this.#items) {
      if (wanted.has(key) && isDeepStrictEqual(wanted.get(key)?.listed, old.listed))
        wanted.set(key, old);
      else old.remove?.();
    }
    this.#items = wanted;
    for (const { message, fix = '' } of this.notes) {
      if (before.every((note) => note.message !== message))
        this.upstream.deck.log.warn(`${message} ${fix}`.trim());
    }
  }

  /** Adds what is planned and not yet there. */
  fill(): void {
    const { deck } = this.upstream;
    for (const item of this.#items.values()) {
      try {
        item.remove ??= deck.addRelay({ ...item.define(), displaced: this.displaced });
      } catch (error) {
        deck.log.warn(messageOf(error));
      }
    }
  }

  #note(ok: boolean, words: string, names: string[], fix?: string) {
    const more = names.length > 10 ? ` and ${names.length - 10} more` : '';
    if (names.length > 0)
      this.notes.push({ ok, message: `${words}: ${names.slice(0, 10).join(', ')}${more}.`, fix });
  }

  #named(table: NameTable, approved: Approval) {
    const { entries, tools } = this;
    const { name: server, settings, lists, instructions } = entries.upstream;
    const items: [string, Item][] = [];
    const moved: string[] = [];
    const place = <Listed extends { name: string }>(
      kind: string,
      all: Listed[],
      add: (listed: Listed, name: string) => void,
    ) => {
      // A name that is legal as it stands must not lose its place to one that had to be changed.
      const plain = all.filter(({ name }) => /^[\w-]+$/.test(name));
      const names = new Map<Listed, string | undefined>();
      for (const listed of new Set([...plain, ...all])) {
        const candidates = namesFor(server, settings.prefix, listed.name);
        const name = table.name(kind, candidates);
        if (name !== candidates[0])
          moved.push(`${listed.name} (${name ? `now ${name}` : 'left out'})`);
        names.set(listed, name);
      }
      for (const listed of all) {
        const name = names.get(listed);
        if (name) add(listed, name);
      }
    };
    this.instructions =
      instructions && approved.instructions(instructions) ? instructions : undefined;
    const withheld = this.instructions === instructions ? [] : ['its instructions'];
    // A withheld tool keeps its name, so that no other server's tool can stand in for it.
    place('tool', tools, (listed, name) => {
      if (!approved.tool(listed)) withheld.push(listed.name);
      else items.push([`tool ${name}`, { listed, define: () => entries.tool(listed, name) }]);
    });
    const prompts = distinct(lists.inventory.prompts, ({ name }) => name);
    place(
      'prompt',
      prompts.filter(({ name }) => entries.filter.hasPrompt(name)),
      (listed, name) =>
        items.push([`prompt ${name}`, { listed, define: () => entries.prompt(listed, name) }]),
    );
    this.#note(true, 'Names that were taken', moved);
    const own = [...lists.inventory.tools, ...prompts].map(({ name }) => name);
    const unmatched = lists.complete ? entries.filter.unmatched(own) : [];
    this.#note(
      false,
      'In its "include" or "exclude", but not offered',
      unmatched,
      'Check the spelling.',
    );
    this.#note(
      false,
      'Withheld, as new or changed since the lock',
      withheld,
      'Read "plugdeck lock --check", then run "plugdeck lock".',
    );
    return items;
  }

  #addressed(table: NameTable) {
    const { entries } = this;
    const { name: server, lists } = entries.upstream;
    const items: [string, Item][] = [['links', { listed: null, define: () => entries.linked() }]];
    const moved: string[] = [];
    const place = (
      kind: 'uri' | 'template',
      uri: string,
      listed: unknown,
      define: (prefix: string) => RelayDefinition,
    ) => {
      if (!entries.filter.hasUri(uri)) return;
      const prefix = ['', uriPrefix(server)].find((one) => table[kind](keyOf(server), one + uri));
      if (prefix !== '') moved.push(prefix ? prefix + uri : `${uri} (left out)`);
      if (prefix !== undefined)
        items.push([`${kind} ${prefix}${uri}`, { listed, define: () => define(prefix) }]);
    };
    for (const one of distinct(lists.inventory.resources, ({ uri }) => uri)) {
      place('uri', one.uri, one, (prefix) => entries.resource(one, prefix));
    }
    for (const one of distinct(
      lists.inventory.resourceTemplates,
      ({ uriTemplate }) => uriTemplate,
    )) {
      place('template', one.uriTemplate, one, (prefix) => entries.template(one, prefix));
    }
    this.#note(true, 'Resources that moved, because their URIs were taken', moved);
    return items;
  }
}
