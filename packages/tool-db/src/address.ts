import { BlockList, isIP } from 'node:net';
import { unescape } from 'node:querystring';
import { fileURLToPath } from 'node:url';
import { ToolError } from '@plugdeck/core';

const SSL_MODES = ['disable', 'prefer', 'no-verify', 'verify-ca', 'verify-full'] as const;
type SslMode = (typeof SSL_MODES)[number];

/** Where a database server is, and how to log in. */
export interface ServerAddress {
  kind: 'postgres' | 'mysql';
  host: string;
  port: number;
  /** A Unix socket, used instead of host and port. */
  socket?: string;
  user?: string;
  password?: string;
  database?: string;
  sslmode: SslMode;
  files: { ca?: string; cert?: string; key?: string; serverPublicKey?: string };
  /** PostgreSQL's start-up options and the schemas to search, with commas between them. */
  options?: string;
  schema?: string;
}

/** A SQLite file or, without a path, the sample shop. */
export interface FileAddress {
  kind: 'sqlite';
  path?: string;
}

/** A data file, or a folder of them. */
export interface DataFilesAddress {
  kind: 'files';
  path: string;
}

export type Address = ServerAddress | FileAddress | DataFilesAddress;

// The spellings of libpq, MySQL's clients and Prisma, without case, dashes and underscores.
const SSL_ALIASES: Record<string, SslMode> = {
  disabled: 'disable',
  false: 'disable',
  0: 'disable',
  allow: 'prefer',
  preferred: 'prefer',
  require: 'verify-full',
  required: 'verify-full',
  verifyidentity: 'verify-full',
  strict: 'verify-full',
  '{"rejectunauthorized":true}': 'verify-full',
  '{"rejectunauthorized":false}': 'no-verify',
  acceptinvalidcerts: 'no-verify',
  true: 'verify-full',
  1: 'verify-full',
};
const MODE_KEYS = ['sslmode', 'ssl', 'sslaccept', 'tls', 'usessl', 'requiressl'];
// How TLS begins makes no difference to what is checked, so `sslnegotiation` is ignored.
const SSL_KEYS = [...MODE_KEYS, 'sslrootcert', 'sslca', 'sslcert', 'sslkey', 'sslnegotiation'];
const fold = (text: string) => text.toLowerCase().replace(/[-_ ]/g, '');

function isWithin(host: string, ...subnets: string[]) {
  const list = new BlockList();
  const family = (ip: string) => (isIP(ip) === 6 ? 'ipv6' : 'ipv4');
  for (const [ip = '', bits] of subnets.map((subnet) => subnet.split('/'))) {
    list.addSubnet(ip, Number(bits), family(ip));
  }
  return isIP(host) !== 0 && list.check(host, family(host));
}

/** Whether the host is this machine. */
export const isLoopback = (host: string): boolean =>
  host === 'localhost' || isWithin(host, '127.0.0.0/8', '::1/128');

/** Plain text on this machine, TLS if offered on a private network, and always TLS beyond. */
export function defaultSslMode(host: string): SslMode {
  if (isLoopback(host)) return 'disable';
  const isPrivate =
    /^[a-z][\w-]*$|\.(?:internal|local)$/.test(host) ||
    isWithin(host, '10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7');
  return isPrivate ? 'prefer' : 'verify-full';
}

function sslModeOf(written: string): SslMode {
  const mode = SSL_MODES.find((name) => fold(name) === fold(written)) ?? SSL_ALIASES[fold(written)];
  if (typeof mode === 'string') return mode;
  throw new ToolError(`sslmode must be require or one of ${SSL_MODES.join(', ')}.`);
}

function parseUrl(text: string) {
  // libpq allows a user without a host, for sockets; URL does not.
  const url = URL.parse(text.replace(/@(?=\/[^@]*$)/, '@localhost'));
  // An unescaped / ? or # in a password moves the rest of it into other parts of the URL.
  const spilled = url && `${url.pathname}${url.hash}${url.pathname ? '' : url.search}`;
  if (url && !url.hash && !spilled?.includes('@')) return url;
  throw new ToolError(
    'it is not a valid URL. Name one host, check the port, and percent-encode / ? # @ in the password.',
  );
}

/** Reads a source's URL. No error repeats any part of it, as it may hold a password. */
export function parseAddress(written: string, resolvePath: (path: string) => string): Address {
  // Without the name of another language's driver: jdbc:mysql:, mysql2: or postgresql+asyncpg:.
  const text = written.trim().replace(/^(?:jdbc:)?([a-z]+)(?:2|\+\w+)?:/i, '$1:');
  const [, scheme = '', rest = ''] = /^(\w+):(.*)$/s.exec(text) ?? [];
  if (/^sqlite3?$/i.test(scheme)) {
    const path = /^\/\/\/[a-z]:/i.test(rest) ? fileURLToPath(`file:${rest}`) : rest;
    if (/^(?:\/\/)?\/?(?::memory:)?$/.test(path)) throw new ToolError('sqlite: needs a file path.');
    return { kind: 'sqlite', path: resolvePath(path.replace(/^\/\//, '')) };
  }
  if (/^file$/i.test(scheme)) {
    const path = rest.startsWith('///') ? fileURLToPath(text) : rest.replace(/^\/\//, '');
    if (!path) throw new ToolError('file: needs the path of a file or folder.');
    if (/\.(?:db|sqlite3?)$/i.test(path))
      throw new ToolError('a SQLite file takes sqlite:, not file:.');
    return { kind: 'files', path: resolvePath(path) };
  }
  if (!/^(?:postgres(?:ql)?|mysql|mariadb):\/\//i.test(text)) {
    throw new ToolError(
      'it must begin with postgres://, postgresql://, mysql://, mariadb://, sqlite: or file:.',
    );
  }

  const kind = /^p/i.test(scheme) ? 'postgres' : 'mysql';
  const url = parseUrl(text);
  const query = new Map([...url.searchParams].map(([key, value]) => [fold(key), value]));
  const get = (...keys: string[]) => keys.map((key) => query.get(key)).find(Boolean);
  if ([...query.keys()].some((key) => /ssl|tls/.test(key) && !SSL_KEYS.includes(key))) {
    throw new ToolError('its TLS settings can be sslmode, sslrootcert, sslcert and sslkey.');
  }
  const file = (...keys: string[]) => {
    const path = get(...keys);
    return path === undefined || path === 'system' ? undefined : resolvePath(path);
  };
  const files = {
    ca: file('sslrootcert', 'sslca'),
    cert: file('sslcert'),
    key: file('sslkey'),
    serverPublicKey: file('serverpublickey'),
  };

  const place = get('host', 'socket', 'socketpath', 'unixsocket') ?? unescape(url.hostname);
  const port = Number(get('port') ?? (url.port || (kind === 'postgres' ? 5432 : 3306)));
  if (!Number.isInteger(port) || port < 1 || port > 65_535) {
    throw new ToolError('the port must be a number from 1 to 65535.');
  }
  const isSocket = place.startsWith('/');
  const host = isSocket ? 'localhost' : place.replace(/^\[|\]$/g, '').toLowerCase() || 'localhost';
  const socket = kind === 'postgres' ? `${place}/.s.PGSQL.${port}` : place;
  const impliesTls = files.ca ?? files.cert ?? get('sslrootcert');
  const sslmode = get(...MODE_KEYS) ?? (impliesTls && 'require');
  if (sslmode && sslModeOf(sslmode) === 'verify-ca' && !files.ca) {
    throw new ToolError('sslmode=verify-ca needs sslrootcert, or any public certificate passes.');
  }
  return {
    kind,
    host,
    port,
    socket: isSocket ? socket : undefined,
    user: get('user') ?? (unescape(url.username) || undefined),
    password: get('password') ?? (unescape(url.password) || undefined),
    database: get('dbname') ?? (unescape(url.pathname.slice(1)) || undefined),
    sslmode: sslmode ? sslModeOf(sslmode) : defaultSslMode(host),
    files,
    options: get('options'),
    schema: get('schema', 'currentschema', 'searchpath'),
  };
}
