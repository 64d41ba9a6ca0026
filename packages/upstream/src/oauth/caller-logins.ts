import { type Caller, ToolError } from '@plugdeck/core';
import type { Callers } from '../isolation/callers.ts';
import { type ServerSettings, urlOf } from '../settings.ts';
import type { LoginStore } from './store.ts';
import type { Vault } from './vault.ts';

export { type Exclusively, Vault } from './vault.ts';

/** Where a provider sends the browser back to. */
export const CALLBACK_PATH = '/oauth/callback';

/** A server with `oauth.perCaller`, under its name. */
export type NamedServer = [name: string, settings: ServerSettings];

// With the address, so that a changed address never gets the old token.
const slotOf = ([name, settings]: NamedServer) => JSON.stringify([name, urlOf(settings)]);

// OAuth's code and its HTTP client load with the first sign-in.
async function step<Value>(
  [name]: NamedServer,
  run: (flow: typeof import('./flow.ts')) => Promise<Value>,
) {
  const flow = await import('./flow.ts');
  return run(flow).catch((error: unknown) => {
    throw new ToolError(`Signing in to "${name}" failed: ${flow.describeFailure(error)}.`);
  });
}

/**
 * Each caller's own sign-ins. One that is under way is stored with the caller who began it, and only
 * that caller can finish it. So a provider's link that is passed on connects nobody.
 */
export class CallerLogins {
  private readonly vault: Vault;
  private readonly principalOf: Callers['principalOf'];
  private readonly baseUrl: () => string;

  /** `baseUrl` gives the address at which browsers reach the gateway, without a final slash. */
  constructor(vault: Vault, principalOf: Callers['principalOf'], baseUrl: () => string) {
    this.vault = vault;
    this.principalOf = principalOf;
    this.baseUrl = baseUrl;
  }

  /** What a connection reads its token from. */
  storeOf(caller: Caller, server: NamedServer): LoginStore {
    const [principal, slot] = [this.principalOf(caller), slotOf(server)];
    return {
      account: caller.id,
      page: `${this.baseUrl()}/#/connections/${encodeURIComponent(server[0])}`,
      read: async () => (await this.vault.read(principal)).logins[slot],
      update: (change) =>
        this.vault.change(principal, async ({ logins }, save) => {
          const stored = logins[slot];
          if (!stored) return;
          // A refresh token often works once, so it is not spent unless the next can be stored.
          await save();
          logins[slot] = (await change(stored)) ?? stored;
          if (logins[slot] !== stored) await save();
        }),
    };
  }

  /** Starts a sign-in, and gives the provider's page. */
  async begin(caller: Caller, server: NamedServer): Promise<string> {
    const earlier = await this.storeOf(caller, server).read();
    const { page, pending } = await step(server, async ({ SIGN_IN_MS, beginSignIn }) => {
      const begun = await beginSignIn(server[1], this.baseUrl() + CALLBACK_PATH, earlier, caller);
      return { ...begun, pending: { ...begun.pending, expires: Date.now() + SIGN_IN_MS } };
    });
    await this.vault.change(this.principalOf(caller), (holdings, save) => {
      holdings.pending[slotOf(server)] = pending;
      return save();
    });
    return page.href;
  }

  /** Finishes the sign-in that the provider's answer belongs to, and gives its server's name. */
  finish(caller: Caller, servers: NamedServer[], answer: URLSearchParams): Promise<string> {
    return this.vault.change(this.principalOf(caller), async ({ logins, pending }, save) => {
      const server = servers.find((one) => pending[slotOf(one)]?.state === answer.get('state'));
      const begun = server && pending[slotOf(server)];
      if (!begun || begun.expires < Date.now()) {
        throw new ToolError(
          `This sign-in was not begun by ${caller.id}, or has run out. Nothing was connected.`,
        );
      }
      pending[slotOf(server)] = undefined;
      await save();
      logins[slotOf(server)] = await step(server, ({ finishSignIn }) =>
        finishSignIn(server[1], begun, answer),
      );
      await save();
      return server[0];
    });
  }

  signOut(caller: Caller, server: NamedServer): Promise<void> {
    return this.vault.change(this.principalOf(caller), ({ logins, pending }, save) => {
      logins[slotOf(server)] = pending[slotOf(server)] = undefined;
      return save();
    });
  }

  /** Deletes all that is stored of a caller. */
  forget(caller: Caller): Promise<void> {
    return this.vault.remove(this.principalOf(caller));
  }

  /** The client ID metadata document, if it is served at `path`. */
  async clientMetadata(path: string): Promise<object> {
    const { clientMetadataFor } = await import('./flow.ts');
    return {
      client_id: this.baseUrl() + path,
      ...clientMetadataFor(this.baseUrl() + CALLBACK_PATH),
    };
  }
}
