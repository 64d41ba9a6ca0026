// What MCP Apps, the extension `io.modelcontextprotocol/ui`, adds to capabilities and tools.
import type { ClientCapabilities, Tool } from '@modelcontextprotocol/server';
import { isRecord } from '../validation/json-schema.ts';

const EXTENSION = 'io.modelcontextprotocol/ui';

/** The media type of a view. */
export const VIEW_TYPE = 'text/html;profile=mcp-app';

/** The `extensions` of a client that shows views, or of a server that has them. */
export const APPS = { [EXTENSION]: { mimeTypes: [VIEW_TYPE] } };

/** Whether a client shows views. Some that do leave out the media types. */
export function showsViews(capabilities?: ClientCapabilities): boolean {
  const declared: unknown = capabilities?.extensions?.[EXTENSION];
  if (!isRecord(declared)) return false;
  return !Array.isArray(declared.mimeTypes) || declared.mimeTypes.includes(VIEW_TYPE);
}

type WithMeta = Pick<Tool, '_meta'>;

const uiOf = ({ _meta }: WithMeta) => (isRecord(_meta?.ui) ? _meta.ui : {});

/** The address of a tool's view, in either spelling. */
export function viewOf(tool: WithMeta): string | undefined {
  const uri = uiOf(tool).resourceUri ?? tool._meta?.['ui/resourceUri'];
  return typeof uri === 'string' ? uri : undefined;
}

/** A tool or result that points to this view in both spellings, or to none. */
export function withView<Item extends WithMeta>(item: Item, resourceUri?: string): Item {
  const ui = { ...uiOf(item), resourceUri };
  const said = Object.values(ui).some((value) => value !== undefined);
  const _meta = { ...item._meta, ui: said ? ui : undefined, 'ui/resourceUri': resourceUri };
  return { ...item, _meta };
}

/** Whether a tool is meant for the model, or for views. By default it is for both. */
export function isFor(user: 'model' | 'app', tool: WithMeta): boolean {
  const { visibility } = uiOf(tool);
  return !Array.isArray(visibility) || visibility.includes(user);
}

/** A tool that only views may call. */
export const appOnly = (tool: Tool): Tool => ({ ...tool, _meta: { ui: { visibility: ['app'] } } });
