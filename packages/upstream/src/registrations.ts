import { isDeepStrictEqual } from 'node:util';
import type { Prompt, Tool } from '@modelcontextprotocol/server';
import { type Finding, type RelayDefinition, type Remove, messageOf } from '@plugdeck/core';
import { isFor } from '@plugdeck/core/host';
import type { NameTable } from './name-table.ts';
import type { Entries } from './entries.ts';
import { keyOf } from './linked-resources.ts';
import type { Approval } from './lock.ts';
import { isViewUri, namesFor, uriPrefix, withPrefix } from './names.ts';
import { isIncluded, rootsFor } from './skills.ts';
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

/**
 * The entries of one server that are in the catalog. Changing them takes three steps, each
 * for all servers before the next: `plan`, `planAliases` and `fill`.
 */
export class Registrations {
  /** What the user should know of its names and of the lock. */
  notes: Finding[] = [];
  /** Its instructions, unless the lock withholds them. */
  instructions?: string;
  #items = new Map<string, Item>();
  #wanted = new Map<string, Item>();
  #logged: Finding[] = [];
  /** The gateway's name for each of its tools, also for those that the lock withholds. */
  #toolNames = new Map<string, string>();
  readonly entries: Entries;
  private readonly displaced: () => void;

  /** `displaced` runs when a plugin has taken the name of one of them. */
  constructor(entries: Entries, displaced: () => void) {
    this.entries = entries;
    this.displaced = entries.skills.changed = displaced;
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

  /** The same of its prompts. */
  get prompts(): Prompt[] {
    const { upstream, filter } = this.entries;
    return distinct(upstream.lists.inventory.prompts, ({ name }) => name).filter(({ name }) =>
      filter.hasPrompt(name),
    );
  }

  /** Takes a name or an address for each item. */
  plan(table: NameTable, approved: Approval): void {
    const { views, filter, upstream } = this.entries;
    this.notes = [];
    views.approved = approved;
    views.update(this.tools, upstream.lists.inventory.resources, (uri) => filter.hasUri(uri));
    this.#wanted = new Map([
      ...this.#skills(table, approved),
      ...this.#named(table, approved),
      ...this.#addressed(table),
    ]);
    for (const { name } of this.#callable) table.expectCalls(upstream.name, name);
  }

  /** What its views may try to call, whether or not the config lets it through. */
  get #callable() {
    const { views, upstream } = this.entries;
    return views.all.size > 0 ? upstream.lists.inventory.tools : [];
  }

  /**
   * Gives views a way to call tools by the server's own names. Then removes the entries that have
   * changed or must give way.
   */
  planAliases(table: NameTable): void {
    const { entries } = this;
    const { name: server, settings } = entries.upstream;
    const wanted = this.#wanted;
    const renames = new Map<string, string>();
    for (const tool of this.#callable) {
      const name = this.#toolNames.get(tool.name);
      if (name === tool.name) continue;
      // The last of its names is never another server's, so the call of an excluded tool fails.
      if (table.contested(tool.name))
        renames.set(tool.name, name ?? namesFor(server, settings.prefix, tool.name).at(-1) ?? '');
      else if (name && wanted.has(`tool ${name}`) && isFor('app', tool)) {
        const define = () => entries.alias(tool, name);
        wanted.set(`tool ${tool.name}`, { listed: { tool, name }, define });
      }
    }
    entries.views.renames = renames;
    this.#note(
      true,
      "No host can tell its views' calls of these tools from calls of others of the same name, so a script in each view renames them",
      [...renames.keys()],
      `If a view's calls still fail, set "prefix": "" for "${server}", and give the others a prefix.`,
    );
    this.#removeChanged(wanted);
  }

  #removeChanged(wanted: Map<string, Item>) {
    for (const [key, old] of this.#items) {
      if (wanted.has(key) && isDeepStrictEqual(wanted.get(key)?.listed, old.listed))
        wanted.set(key, old);
      else old.remove?.();
    }
    this.#items = wanted;
    for (const { message, fix = '' } of this.notes) {
      if (this.#logged.every((note) => note.message !== message))
        this.upstream.deck.log.warn(`${message} ${fix}`.trim());
    }
    this.#logged = this.notes;
  }

  /** Adds what is planned and not yet there. */
  fill(): void {
    const { upstream, displaced } = this;
    const { deck } = upstream;
    const shared = { displaced, scope: upstream.tenant?.scope, actsAs: () => upstream.actsAs };
    for (const item of this.#items.values()) {
      try {
        item.remove ??= deck.addRelay({ ...item.define(), ...shared });
      } catch (error) {
        deck.log.warn(messageOf(error));
      }
    }
  }

  /** Removes them all. */
  clear(): void {
    for (const { remove } of this.#items.values()) remove?.();
    this.#items.clear();
  }

  #note(ok: boolean, words: string, names: string[], fix?: string) {
    const more = names.length > 10 ? ` and ${names.length - 10} more` : '';
    if (names.length > 0)
      this.notes.push({ ok, message: `${words}: ${names.slice(0, 10).join(', ')}${more}.`, fix });
  }

  #named(table: NameTable, approved: Approval) {
    const { entries, tools, prompts } = this;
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
    this.#toolNames.clear();
    place('tool', tools, (listed, name) => {
      this.#toolNames.set(listed.name, name);
      if (!approved.item('tools', listed)) withheld.push(listed.name);
      else items.push([`tool ${name}`, { listed, define: () => entries.tool(listed, name) }]);
    });
    place('prompt', prompts, (listed, name) => {
      const { served, gives } = entries.skills.behind(listed);
      const define = () => ({ ...entries.prompt(listed, name), gives });
      if (!approved.item('prompts', listed)) withheld.push(`the prompt ${listed.name}`);
      else if (served) items.push([`prompt ${name}`, { listed: { listed, gives }, define }]);
    });
    this.#note(true, 'Names that were taken', moved);
    const own = [...lists.inventory.tools, ...lists.inventory.prompts].map(({ name }) => name);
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

  #skills(table: NameTable, approved: Approval) {
    const { skills, filter, upstream } = this.entries;
    const [moved, withheld]: [string[], string[]] = [[], []];
    const placed = skills.place((skill) => {
      if (!isIncluded(skill, filter)) return undefined;
      const root = rootsFor(upstream.name, skill.uri).find((one) =>
        table.skill(keyOf(upstream.name), `${one}SKILL.md`),
      );
      if (`${root}SKILL.md` !== skill.uri)
        moved.push(`${skill.uri} (${root ? `now in ${root}` : 'left out'})`);
      if (approved.item('skills', skill)) return root;
      withheld.push(skill.uri);
      return undefined;
    });
    this.#note(true, 'Skills that moved', moved);
    this.#note(
      false,
      'Skills withheld, as new or changed since the lock',
      withheld,
      'Read "plugdeck lock --check", then run "plugdeck lock".',
    );
    return placed.map((one): [string, Item] => [
      `skill ${one.root}`,
      { listed: one, define: () => skills.entry(one.skill, one.root, one.hidden) },
    ]);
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
      if (!entries.filter.hasUri(uri) || entries.skills.covers(uri)) return;
      // A view always moves. Hosts keep views by address, so one must never pass to another server.
      if (isViewUri(uri)) {
        const own = uriPrefix(server);
        items.push([`${kind} ${withPrefix(own, uri)}`, { listed, define: () => define(own) }]);
        return;
      }
      const prefix = ['', uriPrefix(server)].find((one) => table[kind](keyOf(server), one + uri));
      if (prefix !== '') moved.push(prefix ? prefix + uri : `${uri} (left out)`);
      if (prefix !== undefined)
        items.push([`${kind} ${prefix}${uri}`, { listed, define: () => define(prefix) }]);
    };
    // Those that it lists come after, and take the place of these.
    for (const one of entries.views.all.values())
      place('uri', one.uri, null, (prefix) => entries.resource(one, prefix, true));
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
