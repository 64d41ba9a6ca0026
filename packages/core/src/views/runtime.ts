// What goes before an author's HTML. ext-apps' own `App` class would add 226 kB to every view.

/** The global `view` in a tool's page. */
export interface View {
  /** The name of the tool that this view belongs to. */
  readonly tool: string;
  /** Hears the tool's result, also one that came already. */
  onResult(listener: (result: ViewResult, args: Record<string, unknown>) => void): void;
  /** Calls a tool of the same plugin, by the name that the plugin gave it. Rejects if it fails. */
  call(tool: string, args?: Record<string, unknown>): Promise<ViewResult>;
}

/** A tool's result in a view. `text` joins its text blocks, and `data` is `structuredContent`. */
export interface ViewResult {
  text: string;
  data: unknown;
  content: { type: string; data?: string; mimeType?: string }[];
  isError?: boolean;
  _meta?: Record<string, unknown>;
}

// Hosts replace these variables with their own, and set the colour scheme.
const STYLE = `
:root {
  color-scheme: light dark;
  --color-background-primary: light-dark(#fff, #17191c);
  --color-background-secondary: light-dark(#f3f5f7, #22252a);
  --color-text-primary: light-dark(#1f2933, #e6e9ec);
  --color-text-secondary: light-dark(#5f6b76, #a3adb8);
  --color-border-secondary: light-dark(#d9dee3, #3a4048);
  --font-sans: system-ui, sans-serif;
}
body {
  margin: 0;
  padding: 12px;
  background: var(--color-background-primary);
  color: var(--color-text-primary);
  font: 14px/1.4 var(--font-sans);
}`;

const SCRIPT = String.raw`({ prefix, tool }) => {
  const root = document.documentElement;
  const waiting = new Map();
  const listeners = [];
  let [lastId, args, result] = [0, {}];

  const send = (message) => parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
  const request = (method, params) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      send({ id: lastId, method, params });
    });
  const unpack = ({ content = [], ...rest }) => {
    const text = content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
    return { ...rest, content, text, data: rest.structuredContent };
  };
  const deliver = (sent) => {
    result = unpack(sent);
    for (const listener of listeners) listener(result, args);
  };
  const adopt = ({ theme, styles } = {}) => {
    if (theme) root.style.colorScheme = root.dataset.theme = theme;
    for (const [name, value] of Object.entries(styles?.variables ?? {}))
      root.style.setProperty(name, value ?? '');
  };
  const handlers = {
    'ui/notifications/tool-input': (params) => void (args = params.arguments ?? {}),
    'ui/notifications/tool-result': deliver,
    'ui/notifications/tool-cancelled': () =>
      deliver({ isError: true, content: [{ type: 'text', text: 'The call was cancelled.' }] }),
    'ui/notifications/host-context-changed': adopt,
    'ui/resource-teardown': () => {},
    ping: () => {},
  };

  addEventListener('message', ({ source, data }) => {
    if (source !== parent || data?.jsonrpc !== '2.0') return;
    const { id, method, error } = data;
    if (method === undefined) {
      if (error) waiting.get(id)?.reject(new Error(error.message));
      else waiting.get(id)?.resolve(data.result);
      return void waiting.delete(id);
    }
    const handle = handlers[method];
    handle?.(data.params);
    if (id === undefined) return;
    send(handle ? { id, result: {} } : { id, error: { code: -32601, message: 'Method not found' } });
  });

  const ready = request('ui/initialize', {
    protocolVersion: '2026-01-26',
    appInfo: { name: prefix + tool, version: '1' },
    appCapabilities: {},
  }).then(({ hostContext }) => {
    adopt(hostContext);
    send({ method: 'ui/notifications/initialized' });
    new ResizeObserver(() => {
      const height = Math.ceil(root.getBoundingClientRect().height);
      send({ method: 'ui/notifications/size-changed', params: { height } });
    }).observe(root);
  });

  window.view = {
    tool,
    onResult(listener) {
      listeners.push(listener);
      if (result) listener(result, args);
    },
    async call(name, given = {}) {
      await ready;
      const answer = unpack(await request('tools/call', { name: prefix + name, arguments: given }));
      if (answer.isError) throw new Error(answer.text);
      return answer;
    },
  };
}`;

/** A whole document, from a fragment or from another. Browsers pass over a second doctype. */
export const withRuntime = (html: string, names: { prefix: string; tool: string }): string =>
  `<!doctype html><meta charset="utf-8"><style>${STYLE}</style>` +
  `<script>(${SCRIPT})(${JSON.stringify(names)})</script>${html.replace(/^\uFEFF/, '')}`;
