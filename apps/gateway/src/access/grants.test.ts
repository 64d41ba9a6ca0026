import { expect, it } from 'vitest';
import { grantFor } from './grants.ts';

const GRANTS = [
  { scope: 'write', claim: 'groups', value: 'ops', profile: 'both' },
  { claim: 'realm_access.roles', value: 'dev', profile: 'nested' },
  { claim: 'https://example.com/staff', value: true, profile: 'url' },
  { scope: 'read', profile: 'reader' },
];

it.each([
  [{ scope: 'read write', groups: ['ops'] }, 'both'],
  [{ scope: 'read write', groups: 'devops' }, 'reader'],
  [{ groups: ['ops'] }, undefined],
  [{ realm_access: { roles: ['dev'] } }, 'nested'],
  [{ 'https://example.com/staff': true }, 'url'],
  [{ 'https://example.com/staff': 'true' }, undefined],
  [{ scp: ['read'] }, 'reader'],
  [{ scp: 'openid read' }, 'reader'],
  [{ scope: 'reader' }, undefined],
  [{}, undefined],
])('%j gets the profile %s', (claims, profile) => {
  expect(grantFor(claims, GRANTS)?.profile).toBe(profile);
});
