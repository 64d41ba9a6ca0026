import { lookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { OutboundError } from './failure.ts';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

/** Whether an IP address is one of the public internet's. */
export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.parse(address);
  if (parsed.kind() === 'ipv4') return parsed.range() === 'unicast';
  // On an IPv6-only network, every IPv4 site has an address in 64:ff9b::/96.
  if (parsed.range() === 'ipv4Mapped' || parsed.range() === 'rfc6052') {
    const bytes = parsed.toByteArray();
    const embedsIpv4 = bytes.slice(4, 10).every((byte) => byte === 0);
    return embedsIpv4 && isPublicAddress(bytes.slice(12).join('.'));
  }
  return parsed.range() === 'unicast' && parsed.match(GLOBAL_IPV6);
}

/** A URL's host name without brackets or a final dot. */
export const bareHost = (hostname: string) => hostname.replace(/^\[|\]$|\.$/g, '');

/** Tests a URL against `allowHosts`. An entry without a port allows every port. */
export function hostMatcher(entries: readonly string[]) {
  const rules = entries.map((entry) => {
    const typed = entry.trim().replace(/^https?:\/\/|\/$/gi, '');
    const authority = ipaddr.IPv6.isValid(typed) ? `[${typed}]` : typed.replace(/^\*\./, '');
    const url = URL.parse(`http://${authority}`);
    if (url?.pathname !== '/' || url.hostname.includes('*')) {
      const forms = 'Write it like wiki.corp, *.corp or localhost:3000.';
      throw new OutboundError('request', `"${entry}" in allowHosts is not a host. ${forms}`);
    }
    const port = /:(\d+)$/.exec(authority)?.[1];
    return { host: bareHost(url.hostname), port, subdomains: typed.startsWith('*.') };
  });
  return (url: Pick<URL, 'hostname' | 'port' | 'protocol'>) => {
    const host = bareHost(url.hostname);
    const port = url.port || (url.protocol === 'https:' ? '443' : '80');
    return rules.some(
      (rule) =>
        (rule.subdomains ? host.endsWith(`.${rule.host}`) : host === rule.host) &&
        (rule.port ?? port) === port,
    );
  };
}

/** The error for a host that `publicOnly` keeps out. */
export const notPublic = (host: string) =>
  new OutboundError(
    'address',
    `${host} is not a public address. To reach it, add it to allowHosts in the config.`,
  );

/** Resolves a name for a socket, which then uses exactly the addresses that were checked. */
export const lookupPublic: LookupFunction = (host, options, done) => {
  lookup(host, options, (error, found, family) => {
    if (error) return done(error, found, family);
    const addresses = typeof found === 'string' ? [found] : found.map(({ address }) => address);
    done(addresses.every(isPublicAddress) ? null : notPublic(host), found, family);
  });
};
