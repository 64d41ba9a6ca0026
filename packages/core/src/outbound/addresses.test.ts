import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { hostMatcher, isPublicAddress } from './addresses.ts';

test.each(
  `0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.0.0.8 192.168.1.1 198.18.0.1
  224.0.0.1 255.255.255.255 :: ::1 ::7f00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b:1::808:808
  2002:a00:1:: fc00::1 fe80::1%eth0 fec0::1 ff02::1 nonsense`.split(/\s+/),
)('%s is not public', (address) => expect(isPublicAddress(address)).toBe(false));

test.each(['8.8.8.8', '172.32.0.1', '2606:4700::1111'])('%s is public', (address) => {
  expect(isPublicAddress(address)).toBe(true);
});

test('an IPv4 address is judged the same inside an IPv6 one', async () => {
  const same = (address, prefix) => isPublicAddress(prefix + address) === isPublicAddress(address);
  await fc.assert(fc.property(fc.ipV4(), fc.constantFrom('::ffff:', '64:ff9b::'), same), {
    seed: 1,
  });
});

test.each([
  ['wiki.corp', 'https://WIKI.corp.:8443/a', true],
  [' https://Wiki.Corp/ ', 'http://wiki.corp', true],
  ['wiki.corp', 'http://a.wiki.corp', false],
  ['*.corp', 'http://a.wiki.corp', true],
  ['*.corp', 'http://notcorp', false],
  ['localhost:80', 'http://localhost', true],
  ['localhost:80', 'http://localhost:81', false],
  ['::1', 'http://[::1]:3000', true],
  ['bücher.corp', 'http://bücher.corp', true],
])('allowHosts %j and %s: %s', (entry, url, allowed) => {
  expect(hostMatcher([entry])(new URL(url))).toBe(allowed);
});

test.each(['', '*', '10.0.0.0/8'])('allowHosts refuses %j', (entry) => {
  expect(() => hostMatcher([entry])).toThrow('is not a host');
});
