import type { CallToolResult } from '@modelcontextprotocol/client';
import { AppBridge, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';
import { type Entry, listAllTools } from '../catalog/entries.ts';
import { runEntry } from '../catalog/run.ts';
import type { Connection } from '../gateway/connection.ts';
import { Store } from '../store.ts';
import { dark } from '../ui/theme-button.tsx';
import { readPage } from './page.ts';

/** A call whose result a view shows. */
export interface Shown {
  entry: Entry;
  args: Record<string, unknown>;
  result: CallToolResult;
}

type Choice = 'once' | 'always' | 'refuse';

/** A view's call that waits for the user, because it may change things. */
export interface Write {
  tool: Entry;
  args: Record<string, unknown>;
  decide: (choice: Choice) => void;
}

const MOST_HEIGHT = 4000;

const theme = () => (dark.get() ? 'dark' : 'light');

/** The console's side of one view. The view reaches only its own plugin, and never the key. */
export class ViewHost {
  readonly write = new Store<Write | undefined>(undefined);
  readonly #closed = new AbortController();
  readonly #allowed = new Set<string>();
  readonly #connection: Connection;
  readonly #shown: Shown;
  #tools?: Promise<Entry[]>;

  constructor(connection: Connection, shown: Shown) {
    this.#connection = connection;
    this.#shown = shown;
  }

  /** `frame` has loaded the sandbox's page. */
  async open(frame: HTMLIFrameElement): Promise<void> {
    const { entry, args, result } = this.#shown;
    const { client, session } = this.#connection;
    const { signal } = this.#closed;
    const page = await readPage(client, entry.view ?? '');
    const inner = frame.contentWindow;
    if (!inner || signal.aborted) return;

    const context = () =>
      ({
        theme: theme(),
        toolInfo: entry.listed && { tool: entry.listed },
        displayMode: 'inline',
        platform: 'web',
        locale: navigator.language,
      }) as const;
    const bridge = new AppBridge(
      null,
      { name: 'plugdeck-console', version: session.get().version },
      { serverTools: {}, serverResources: {}, openLinks: {} },
      { hostContext: context() },
    );
    bridge.oncalltool = (params, { mcpReq }) =>
      this.#call(params.name, params.arguments ?? {}, AbortSignal.any([signal, mcpReq.signal]));
    bridge.onreadresource = ({ uri }) => this.#read(uri);
    bridge.onopenlink = async ({ url }) => {
      const agreed = /^https?:\/\//.test(url) && confirm(`The view asks to open ${url}`);
      if (agreed) open(url, '_blank', 'noreferrer');
      return { isError: !agreed };
    };
    bridge.addEventListener('sizechange', ({ height }) => {
      if (height) frame.style.height = `${Math.min(height, MOST_HEIGHT)}px`;
    });
    bridge.addEventListener('initialized', () => {
      void bridge.sendToolInput({ arguments: args }).then(() => bridge.sendToolResult(result));
    });
    signal.addEventListener(
      'abort',
      dark.subscribe(() => bridge.setHostContext(context())),
    );
    signal.addEventListener('abort', () => void bridge.close());
    await bridge.connect(new PostMessageTransport(inner, inner));
    inner.postMessage(page, '*');
  }

  /** Cancels the view's calls. */
  close(): void {
    this.#closed.abort();
  }

  async #read(uri: string) {
    const { entry } = this.#shown;
    const owner = await this.#connection.api.resourceOwner(uri);
    if (owner !== entry.plugin) throw new Error(`This view cannot read ${uri}.`);
    return this.#connection.client.readResource({ uri }, { cacheMode: 'bypass' });
  }

  async #call(name: string, args: Record<string, unknown>, signal: AbortSignal) {
    const tools = await (this.#tools ??= listAllTools(this.#connection));
    const tool = tools.find((one) => one.name === name);
    if (!tool?.forViews || tool.plugin !== this.#shown.entry.plugin)
      throw new Error(`This view cannot call "${name}".`);
    if (tool.effect !== 'read' && !this.#allowed.has(name)) await this.#confirm(tool, args, signal);
    const ending = await runEntry(this.#connection, tool, args, { signal, onProgress() {} });
    if ('answer' in ending) return ending.answer.raw as CallToolResult;
    throw new Error(
      'message' in ending ? ending.message : `The call was ${ending.state}, and may have run.`,
    );
  }

  /** It stands for the Run button. A tool's own questions follow, as after that button. */
  async #confirm(tool: Entry, args: Record<string, unknown>, signal: AbortSignal) {
    if (this.write.get()) throw new Error('An earlier call waits for the user.');
    signal.throwIfAborted();
    const { promise, resolve } = Promise.withResolvers<Choice>();
    signal.addEventListener('abort', () => resolve('refuse'));
    this.write.set({ tool, args, decide: resolve });
    const choice = await promise;
    this.write.set(undefined);
    if (choice === 'refuse') throw new Error('The user refused this call.');
    if (choice === 'always') this.#allowed.add(tool.name);
  }
}
