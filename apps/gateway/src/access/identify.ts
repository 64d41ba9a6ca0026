import { hash } from 'node:crypto';
import type { Caller } from '@plugdeck/core';
import type { CallerIdentity } from '@plugdeck/core/host';
import { identityOf, rightsOf } from './callers.ts';

const digest = (value: unknown) => hash('sha256', JSON.stringify(value), 'base64url');

/** A caller as stored state names it. A revoked key's name may go to a new key, so its hash counts. */
export function identify(caller: Caller): CallerIdentity {
  const { credential = 'none', profile } = identityOf(caller) ?? {};
  return {
    owner: digest([caller.id, typeof credential === 'string' ? credential : credential.issuer]),
    rights: profile ? digest(rightsOf(profile.settings)) : '',
  };
}

/** Stands for one person, on every replica and after a restart. */
export const principalOf = (caller: Caller): string => identify(caller).owner;
