import { type Kernel, isRecord } from '@plugdeck/core/host';
import { isViewUri, uriPrefix, withPrefix } from './names.ts';
import type { Skills } from './skills.ts';

const KEPT = 10_000;
const LONGEST_URI = 4096;

/** The key under which a server's plugin is loaded. */
export const keyOf = (server: string) => `mcpServers.${server}`;

/** Makes the resources that a server's results point to readable, and from that server. */
export class LinkedResources {
  readonly prefix: string;
  readonly #uris = new Set<string>();
  private readonly server: string;
  private readonly kernel: Kernel;
  private readonly skills: Skills;
  private readonly scope?: string;

  constructor(server: string, kernel: Kernel, skills: Skills, scope?: string) {
    this.scope = scope;
    this.skills = skills;
    this.server = server;
    this.kernel = kernel;
    this.prefix = uriPrefix(server);
  }

  has(uri: string): boolean {
    return this.#uris.has(uri);
  }

  /** Notes the links among content blocks, and renames those that would lead to another server. */
  follow(blocks: unknown): void {
    for (const block of [blocks].flat()) {
      if (!isRecord(block)) continue;
      const link =
        block.type === 'resource' ? block.resource : block.type === 'resource_link' && block;
      if (isRecord(link) && typeof link.uri === 'string')
        link.uri = this.skills.publicUri(link.uri) ?? this.#place(link.uri);
    }
  }

  #place(own: string) {
    const catalog = this.kernel.catalog.inScope(this.scope);
    const ownerOf = (uri: string) => catalog.find('resource', uri)?.entry.owner.key;
    const holder = ownerOf(own);
    const free = holder === undefined || holder === keyOf(this.server);
    const uri = free && !isViewUri(own) ? own : withPrefix(this.prefix, own);
    if (uri.length > LONGEST_URI || ownerOf(uri) !== undefined) return uri;
    this.#uris.add(uri);
    for (const oldest of this.#uris) {
      if (this.#uris.size <= KEPT) break;
      this.#uris.delete(oldest);
    }
    return uri;
  }
}
