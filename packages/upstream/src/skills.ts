import { isDeepStrictEqual } from 'node:util';
import {
  type Prompt,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  isSpecType,
} from '@modelcontextprotocol/server';
import { type Call, type RelayDefinition, ToolError } from '@plugdeck/core';
import {
  SKILLS,
  SkillFolder,
  type SkillManifest,
  decodings,
  foldersOf,
  readings,
  skillDigest,
  skillRoot,
} from '@plugdeck/core/host';
import { uriPrefix } from './names.ts';
import type { RelayedRequest } from './relay.ts';
import { isSkill } from './skill-manifest.ts';
import type { Fields } from './transport/transport.ts';
import type { Upstream } from './upstream.ts';

const MOST_UNLISTED = 100;
const MOST_PAGES = 100;

/**
 * The folders that a server's skill may have in the gateway, best first. Each ends as its own does,
 * since a skill's last folder is its name.
 */
export function rootsFor(server: string, uri: string): string[] {
  const own = skillRoot(uri);
  const path = own.replace(/^[^:]*:\/+/, '');
  const label = uriPrefix(server);
  const moved = [label.slice(0, -1), label].map((first) => `skill://${first}/${path}`);
  return own === `skill://${path}` ? [own, ...moved] : moved;
}

const filesOf = ({ resources }: SkillManifest) => (resources === 'dynamic' ? [] : resources);

const urisOf = (skill: SkillManifest) => [skill.uri, ...filesOf(skill).map(({ uri }) => uri)];

/** Whether the config lets a skill through. To exclude one of its files is to exclude it whole. */
export const isIncluded = (skill: SkillManifest, filter: { hasUri(uri: string): boolean }) =>
  urisOf(skill).every((uri) => filter.hasUri(uri));

const bytesOf = (part: ReadResourceResult['contents'][number]) =>
  'text' in part ? part.text : Buffer.from(part.blob, 'base64');

/** One server's skills. Only their URIs ever change on the way, so their digests hold. */
export class Skills {
  /** Runs when a caller's request has shown a new or changed skill. */
  changed = () => {};
  /** A server need not announce a changed file, so `skills/get` may know better than its list. */
  readonly #newer = new WeakMap<SkillManifest, SkillManifest>();
  readonly #unlisted = new Map<string, SkillManifest>();
  /** The folder of each skill in the gateway, by its own in lower case. */
  #roots = new Map<string, string | undefined>();
  #byDescription = new Map<string | undefined, SkillManifest[]>();
  private readonly upstream: Upstream;
  private readonly send: (request: RelayedRequest, call: Call) => Promise<Fields>;
  private readonly timeoutMs?: number;

  constructor(upstream: Upstream, send: Skills['send'], timeoutMs?: number) {
    this.upstream = upstream;
    this.send = send;
    this.timeoutMs = timeoutMs;
  }

  /** Those in its list, under their own URIs. */
  get listed(): SkillManifest[] {
    const { skills } = this.upstream.lists.inventory;
    return [...new Map(skills.map((one) => [one.uri, this.#newer.get(one) ?? one])).values()];
  }

  /** Gives each known skill the folder that `choose` picks. Returns those that got one. */
  place(choose: (skill: SkillManifest) => string | undefined) {
    const { listed } = this;
    for (const { uri } of listed) this.#unlisted.delete(uri);
    this.#roots = new Map();
    this.#byDescription = Map.groupBy(listed, ({ frontmatter }) => frontmatter.description);
    return [...listed, ...this.#unlisted.values()].flatMap((skill, at) => {
      const root = choose(skill);
      this.#roots.set(skillRoot(skill.uri).toLowerCase(), root);
      return root ? [{ skill, root, hidden: at >= listed.length }] : [];
    });
  }

  /** A server may offer a skill as a prompt too, as Plugdeck does. That prompt goes with the skill. */
  behind({ name, description }: Prompt) {
    const alike = this.#byDescription.get(description) ?? [];
    const skills = alike.filter(({ frontmatter }) => name.includes(frontmatter.name));
    const served = skills.every(({ uri }) => this.#roots.get(skillRoot(uri).toLowerCase()));
    const uris = skills.flatMap(urisOf).flatMap((own) => [this.publicUri(own) ?? own, own]);
    const [uri] = uris;
    return { served, gives: uri === undefined ? undefined : { uri, uris } };
  }

  /** Whether one of the server's URIs, however it is escaped or dotted, lies in one of its skills. */
  covers(uri: string): boolean {
    if (this.#roots.size === 0) return false;
    const forms = decodings(uri.toLowerCase());
    return (
      !forms ||
      readings(forms)
        .flatMap(foldersOf)
        .some((one) => this.#roots.has(one))
    );
  }

  /** The gateway's URI for a file of one of its skills. */
  publicUri(uri: string): string | undefined {
    const own = foldersOf(uri).find((folder) => this.#roots.get(folder.toLowerCase()));
    return own && this.#roots.get(own.toLowerCase()) + uri.slice(own.length);
  }

  /** Asks the server for the skill at one of its own URIs, and keeps the answer. */
  async refresh(uri: string, call: Call): Promise<SkillManifest | undefined> {
    const { connection, lists } = this.upstream;
    const listed = lists.inventory.skills.findLast((one) => one.uri === uri);
    const known = listed ? (this.#newer.get(listed) ?? listed) : this.#unlisted.get(uri);
    if (!known && !connection?.offersExtension(SKILLS)) return undefined;
    const { skill } = await this.send({ method: 'skills/get', params: { uri } }, call).catch(
      (error: unknown): Fields => {
        // Each server is asked about an unknown skill, so one's failure must not stop the search.
        const gone =
          error instanceof ProtocolError && error.code === ProtocolErrorCode.InvalidParams;
        if (gone || (!known && error instanceof Error && !call.signal.aborted)) return {};
        throw error;
      },
    );
    if (!isSkill(skill) || skill.uri !== uri) return undefined;
    if (isDeepStrictEqual(skill, known)) return known;
    if (listed) this.#newer.set(listed, skill);
    else this.#unlisted.set(uri, skill);
    const [oldest = ''] = this.#unlisted.keys();
    if (this.#unlisted.size > MOST_UNLISTED) this.#unlisted.delete(oldest);
    if (listed && connection) void lists.refresh(connection, 'resources');
    this.changed();
    return skill;
  }

  /** The entry that serves a skill from the folder `root`. */
  entry(skill: SkillManifest, root: string, hidden: boolean): RelayDefinition {
    const ownRoot = skillRoot(skill.uri);
    const move = <Item extends { uri: string }>(item: Item) => ({
      ...item,
      uri: root + item.uri.slice(ownRoot.length),
    });
    const own = (uri: string) => ownRoot + uri.slice(root.length);
    const folder = new SkillFolder(skill.uri, skill.resources);
    return {
      skill: { ...move(skill), resources: folder.dynamic ? 'dynamic' : filesOf(skill).map(move) },
      hidden,
      timeoutMs: this.timeoutMs,
      formerUris: root === ownRoot ? [] : urisOf(skill),
      refreshSkill: async (_uri, call) => Boolean(await this.refresh(skill.uri, call)),
      watch: (uri, changed) => this.upstream.watch(own(uri), changed),
      readFolder: async (uri, call) =>
        (await this.#children(own(`${uri}/`).slice(0, -1), call))
          .filter((child) => folder.has(child.uri))
          .map(move),
      forward: async (_args, call, uri) => {
        const file = folder.file(own(uri));
        const result = await this.#read(file?.uri ?? own(uri), call);
        if (file && result.contents.some((part) => skillDigest(bytesOf(part)) !== file.digest)) {
          await this.refresh(skill.uri, call);
          throw new ToolError(
            `${uri} does not match the digest that "${this.upstream.name}" listed, so it is not passed on. If the skill has just changed, load it again.`,
          );
        }
        const contents = result.contents.map((part) => ({ ...part, uri }));
        return { ...result, contents, cacheScope: 'private' };
      },
    };
  }

  async #read(uri: string, call: Call) {
    const result = await this.send({ method: 'resources/read', params: { uri } }, call);
    if (isSpecType.ReadResourceResult(result)) return result as ReadResourceResult;
    throw new ToolError(`The server "${this.upstream.name}" sent a file that is not valid MCP.`);
  }

  async #children(uri: string, call: Call) {
    const children: unknown[] = [];
    for (let pages = 0, cursor: unknown; pages < MOST_PAGES; pages++) {
      const request = { method: 'resources/directory/read', params: { uri, cursor } };
      const page = await this.send(request, call);
      children.push(page.resources);
      if (!(cursor = page.nextCursor)) return children.flat().filter(isSpecType.Resource);
    }
    throw new ToolError(`The server "${this.upstream.name}" gave over ${MOST_PAGES} pages.`);
  }
}
