import type { KernelOptions } from './kernel/kernel.ts';
import type { PluginSetup } from './kernel/plugins.ts';
import type { Deck, Plugin, Remove } from './plugin/deck.ts';
import type { HttpOptions } from './transport/http/settings.ts';

/** What `createServer` takes. A plugin with settings is `{ plugin, config, prefix }`. */
export interface ServerOptions extends Pick<
  KernelOptions,
  'name' | 'version' | 'instructions' | 'limits'
> {
  plugins?: readonly (Plugin | PluginSetup)[];
}

/** With `http: true` or `sse: true`, Streamable HTTP; otherwise stdio. */
export interface StartOptions extends Omit<HttpOptions, 'routes'> {
  http?: boolean;
}

/** A server inside your own program. Entries may be added before and after `start`. */
export interface PlugdeckServer extends Pick<
  Deck,
  'addTool' | 'addResource' | 'addPrompt' | 'use' | 'onClose'
> {
  /** Serves until `close`, SIGTERM or the end of stdin. `url` is set for HTTP. */
  start(options?: StartOptions): Promise<{ url?: string; close(): Promise<void> }>;
}

/** The library form: composes plugins and your own entries into one server. */
export function createServer({ plugins = [], ...options }: ServerOptions): PlugdeckServer {
  const waiting = new Set<(deck: Deck) => void>();
  let own: Deck | undefined;

  const add = (register: (deck: Deck) => Remove): Remove => {
    if (own) return register(own);
    let remove: Remove = () => void waiting.delete(later);
    const later = (deck: Deck) => (remove = register(deck));
    waiting.add(later);
    return () => remove();
  };
  const ownPlugin: Plugin = {
    name: options.name,
    register(deck) {
      own = deck;
      for (const register of waiting) register(deck);
    },
  };

  return {
    addTool: (tool) => add((deck) => deck.addTool(tool)),
    addResource: (resource) => add((deck) => deck.addResource(resource)),
    addPrompt: (prompt) => add((deck) => deck.addPrompt(prompt)),
    use: (middleware) => add((deck) => deck.use(middleware)),
    onClose: (close) => add((deck) => deck.onClose(close)),
    async start({ http, ...settings } = {}) {
      if (own) throw new Error('A server starts once.');
      // Imported here, so that a plugin that imports this package does not load the SDK.
      const { start } = await import('./launch/start.ts');
      return start({ ...options, http: http || settings.sse ? settings : undefined }, [
        ...plugins,
        ownPlugin,
      ]);
    },
  };
}
