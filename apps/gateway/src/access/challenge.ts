import type { IncomingMessage } from 'node:http';
import type { Caller } from '@plugdeck/core';
import { HttpError, type Route, notFound, sendJson } from '@plugdeck/core/host';
import type { Policy } from './policy.ts';

const METADATA = '/.well-known/oauth-protected-resource';

/** A 401 or 403. `caller` is who was refused, if the credentials were genuine. */
export class Refusal extends HttpError {
  readonly caller?: Caller;

  constructor(status: number, message: string, challenge: string, caller?: Caller) {
    super(status, message, { 'www-authenticate': challenge });
    this.caller = caller;
  }
}

/** Tells clients how to authenticate: the challenges of RFC 6750 and the metadata of RFC 9728. */
export class Challenges {
  readonly #policy: () => Policy;
  readonly #publicUrl?: string;

  constructor(policy: () => Policy, publicUrl?: string) {
    this.#policy = policy;
    this.#publicUrl = publicUrl;
  }

  missing(request: IncomingMessage): Refusal {
    const message = 'Send "Authorization: Bearer <key or token>".';
    return new Refusal(401, message, this.#challenge(request));
  }

  invalid(request: IncomingMessage, message: string, caller?: Caller): Refusal {
    return new Refusal(401, message, this.#challenge(request, 'invalid_token'), caller);
  }

  noProfile(request: IncomingMessage, caller: Caller): Refusal {
    const message = 'These credentials are valid, but lead to no profile. Ask an administrator.';
    return new Refusal(403, message, this.#challenge(request, 'insufficient_scope'), caller);
  }

  notAdmin(request: IncomingMessage): Refusal {
    const challenge = this.#challenge(request, 'insufficient_scope', this.#granting(true));
    return new Refusal(403, 'This needs a profile with "admin": true.', challenge);
  }

  readonly route: Route = {
    open: true,
    path: `${METADATA}/*`,
    handle: (request, response) => {
      if (!this.#policy().oauth) throw notFound();
      const scopes = this.#scopes();
      sendJson(response, 200, {
        resource: this.#resource(request).href,
        resource_name: 'Plugdeck',
        authorization_servers: [this.#policy().oauth?.issuer],
        bearer_methods_supported: ['header'],
        ...(scopes.length > 0 && { scopes_supported: scopes }),
      });
    },
  };

  #challenge(request: IncomingMessage, error?: string, scopes = this.#scopes()) {
    const fields = error ? [`error="${error}"`] : [];
    if (this.#policy().oauth) {
      const { origin, pathname } = this.#resource(request);
      fields.push(`resource_metadata="${origin}${METADATA}${pathname.replace(/\/$/, '')}"`);
      if (scopes.length > 0) fields.push(`scope="${scopes.join(' ')}"`);
    }
    return `Bearer ${fields.join(', ')}`.trim();
  }

  /** This server's address as clients write it. They refuse metadata that names any other. */
  #resource({ headers }: IncomingMessage) {
    const base = this.#publicUrl ?? `http://${headers.host}`;
    const endpoint = URL.parse(`${base.replace(/(?:\/mcp)?\/?$/, '')}/mcp`);
    if (!endpoint) throw new HttpError(400, 'The Host header is not a host.');
    const audience = URL.parse(this.#policy().oauth?.audience ?? '');
    const same = audience?.host === endpoint.host && /^\/(?:.*mcp)?$/.test(audience.pathname);
    return same ? audience : endpoint;
  }

  // Clients request every advertised scope, so admin scopes are named only where a route needs them.
  #scopes() {
    const ordinary = this.#granting(false);
    return this.#policy().oauth?.scopes ?? (ordinary.length > 0 ? ordinary : this.#granting(true));
  }

  #granting(admin: boolean) {
    const { grants, profiles } = this.#policy();
    const fitting = grants.filter(({ profile }) => profiles.get(profile)?.settings.admin === admin);
    return [...new Set(fitting.flatMap(({ scope }) => scope ?? []))];
  }
}
