import { UpstreamError } from '../transport/transport.ts';

/** Where the bearer tokens for one HTTP server come from. */
export interface Credentials {
  /** Tells one sign-in from the next. A refresh keeps it. */
  readonly signIn?: string;
  /** Whose account the tokens are, for the audit log. Absent if there are none. */
  readonly account?: string;
  token(): Promise<string | undefined> | string | undefined;
  /** A token other than the one that the server refused, if one can be had. */
  renew(refused: string | undefined): Promise<string | undefined>;
  /** A token that also has this scope. It rejects if that takes a person. */
  widen(scope: string): Promise<string | undefined>;
  /** The error for a server that has refused all that there is. */
  refused(): UpstreamError;
}

/** All the scopes in these lists, as one. */
export const joinScopes = (...lists: (string | undefined)[]) =>
  [...new Set(lists.flatMap((list) => list?.match(/\S+/g) ?? []))].join(' ') || undefined;

/** Whether asking for `scope` would add nothing to what was `asked` for. */
export const hasScope = (asked: string | undefined, scope: string) =>
  joinScopes(asked, scope) === joinScopes(asked);

/** The error for a scope that was asked for, and that the server still misses. */
export const scopeRefused = (scope: string) =>
  new UpstreamError(`needs the scope "${scope}", which its provider did not grant`, {
    refused: true,
    fix: 'Its credentials do not allow this.',
  });
