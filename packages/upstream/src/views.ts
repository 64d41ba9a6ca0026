import { hash } from 'node:crypto';
import type { ReadResourceResult, Resource, Tool } from '@modelcontextprotocol/server';
import { ToolError } from '@plugdeck/core';
import { VIEW_TYPE, viewOf, withView } from '@plugdeck/core/host';
import { approvalOf } from './lock.ts';
import { isViewUri, uriPrefix, withPrefix } from './names.ts';
import { withRenamedCalls } from './renamed-calls.ts';

type Part = ReadResourceResult['contents'][number];

const bytesOf = (part: Part) =>
  'text' in part ? Buffer.from(part.text) : Buffer.from(part.blob, 'base64');

const isPage = ({ mimeType = VIEW_TYPE }: Pick<Part, 'mimeType'>) => /^text\/html/i.test(mimeType);

// What ChatGPT read before MCP Apps. Many servers still send it beside the standard keys.
const OPENAI_KEY = 'openai/outputTemplate';

/** A view as the lock holds it. Hosts take its permissions from `_meta`, as listed or as read. */
export const pinOf = ({ uri, _meta }: Resource, contents: Part[]) => ({
  uri,
  _meta,
  contents: contents.map((part) => ({
    mimeType: part.mimeType,
    sha256: hash('sha256', bytesOf(part)),
    _meta: part._meta,
  })),
});

/** The MCP Apps views of one server. */
export class Views {
  /** By the server's own address: the pages that it lists, and those that its tools point to. */
  all = new Map<string, Resource>();
  /** The gateway's names for the tools that a view cannot reach by the server's own. */
  renames = new Map<string, string>();
  approved = approvalOf(undefined, '');
  readonly #prefix: string;

  constructor(server: string) {
    this.#prefix = uriPrefix(server);
  }

  update(tools: Tool[], resources: Resource[], included: (uri: string) => boolean): void {
    const pointed = new Set(tools.flatMap((tool) => viewOf(tool) ?? []));
    const views = [
      ...[...pointed].map((uri) => ({ uri, name: uri })),
      ...resources.filter((one) => pointed.has(one.uri) || isPage(one)),
    ];
    this.all = new Map(
      views.filter(({ uri }) => isViewUri(uri) && included(uri)).map((one) => [one.uri, one]),
    );
  }

  /** A tool or a result whose `_meta` leads to this server's view, and to no other server's. */
  pointed<Item extends Pick<Tool, '_meta'>>(item: Item): Item {
    const place = (uri: string) => (isViewUri(uri) ? withPrefix(this.#prefix, uri) : undefined);
    const [uri, older] = [viewOf(item), item._meta?.[OPENAI_KEY]];
    const moved = uri === undefined ? item : withView(item, place(uri));
    if (typeof older !== 'string') return moved;
    return { ...moved, _meta: { ...moved._meta, [OPENAI_KEY]: place(older) } };
  }

  /** Whether the lock allows what was read at one of the server's `ui://` addresses. */
  allows(uri: string, contents: Part[]): boolean {
    const view = this.all.get(uri) ?? (contents.some(isPage) ? { uri, name: uri } : undefined);
    return !view || this.approved.item('views', pinOf(view, contents));
  }

  /** What was read at such an address, as clients get it. */
  served(uri: string, contents: Part[]): Part[] {
    if (!this.allows(uri, contents)) {
      throw new ToolError(
        `The view ${uri} is withheld, as new or changed since the lock. See "plugdeck lock --check".`,
      );
    }
    if (this.renames.size === 0) return contents;
    return contents.map((part) => {
      if (!isPage(part)) return part;
      const text = withRenamedCalls(bytesOf(part).toString(), this.renames);
      return { uri: part.uri, mimeType: part.mimeType, _meta: part._meta, text };
    });
  }
}
