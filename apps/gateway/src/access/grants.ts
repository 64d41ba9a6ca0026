import { claimAt } from '@plugdeck/core/host';
import type { Grant } from './settings.ts';

type Claims = Record<string, unknown>;

/** The first grant that a token's claims satisfy. */
export function grantFor(claims: Claims, grants: readonly Grant[]): Grant | undefined {
  // Entra ID and Okta call it `scp`, and Okta makes it a list.
  const listed = claims.scope ?? claims.scp;
  const scopes: unknown[] = typeof listed === 'string' ? listed.split(' ') : [listed].flat();
  return grants.find(
    ({ scope, claim, value }) =>
      (scope === undefined || scopes.includes(scope)) &&
      (claim === undefined || [claimAt(claims, claim)].flat().includes(value)),
  );
}
