import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { defaultSslMode, parseAddress } from './address.ts';

const parse = (url) => parseAddress(url, (path) => (path.startsWith('/') ? path : `/base/${path}`));

test.for([
  [
    'postgres://ann:pw@db.example.com/shop',
    {
      kind: 'postgres',
      port: 5432,
      user: 'ann',
      password: 'pw',
      database: 'shop',
      sslmode: 'verify-full',
    },
  ],
  [' POSTGRESQL://[::1]:6432\r\n', { host: '::1', port: 6432, sslmode: 'disable' }],
  ['postgres://ann:p@ss%@localhost/shop', { password: 'p@ss%', host: 'localhost' }],
  [
    'postgres://ann@/shop?host=/run/postgresql',
    { socket: '/run/postgresql/.s.PGSQL.5432', user: 'ann' },
  ],
  ['postgres://%2Frun/shop', { socket: '/run/.s.PGSQL.5432' }],
  [
    'postgres://h/d?sslmode=require&channel_binding=require&schema=app',
    { sslmode: 'verify-full', schema: 'app' },
  ],
  [
    'mariadb://localhost/shop?ssl-mode=VERIFY_CA&ssl-ca=ca.pem',
    { kind: 'mysql', port: 3306, sslmode: 'verify-ca', files: { ca: '/base/ca.pem' } },
  ],
  ['mysql://h/d?ssl={"rejectUnauthorized":true}', { sslmode: 'verify-full' }],
  ['mysql2://h/d?reconnect=true&sslaccept=accept_invalid_certs', { sslmode: 'no-verify' }],
  [
    'jdbc:mysql://h/d?user=ann&useSSL=true&requireSSL=true',
    { user: 'ann', sslmode: 'verify-full' },
  ],
  ['mysql+pymysql://ann@/d?unix_socket=/cloudsql/p:r:i', { socket: '/cloudsql/p:r:i' }],
  ['postgresql+asyncpg://h/d?search_path=a,b', { kind: 'postgres', schema: 'a,b' }],
  [
    'postgresql://ann.ref:pw@h/d?sslmode=verify-full&sslrootcert=system&sslnegotiation=direct',
    { user: 'ann.ref', sslmode: 'verify-full', files: { ca: undefined } },
  ],
  ['postgres://h/d?options=endpoint%3Dep-1&pgbouncer=true', { options: 'endpoint=ep-1' }],
  ['sqlite:data/my shop#1.db', { path: '/base/data/my shop#1.db' }],
  ['sqlite:///data/shop.db', { path: '/data/shop.db' }],
  ['sqlite://./shop.db', { path: '/base/./shop.db' }],
])('reads %s', ([url, address]) => expect(parse(url)).toMatchObject(address));

test.for([
  ['', /must begin with/],
  ['shop.db', /must begin with/],
  ['sqlite::memory:', /file path/],
  ['postgres://h:99999/d', /port/],
  ['postgres://a:5432,b:5432/d', /one host/],
  ['postgres://h/d?sslmod=require', /TLS settings/],
  ['postgres://h/d?sslmode=constructor', /sslmode must be/],
  ['postgres://h/d?sslmode=verify-ca', /needs sslrootcert/],
  ['postgres://ann:12/34@h/d', /percent-encode/],
  ['postgres://ann:12?34@h/d', /percent-encode/],
  ['postgres://ann:12#34@h/d', /percent-encode/],
])('refuses %s', ([url, reason]) => expect(() => parse(url)).toThrow(reason));

test('any password survives percent-encoding', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'grapheme', minLength: 1 }), (password) => {
      expect(parse(`mysql://ann:${encodeURIComponent(password)}@h/d`).password).toBe(password);
    }),
    { seed: 1 },
  );
});

test.for([
  ['127.0.0.2', 'disable'],
  ['postgres', 'prefer'],
  ['172.31.0.4', 'prefer'],
  ['db.svc.cluster.local', 'prefer'],
  ['172.32.0.4', 'verify-full'],
  ['2001:db8::1', 'verify-full'],
  ['localhost.example.com', 'verify-full'],
])('TLS for %s defaults to %s', ([host, mode]) => expect(defaultSslMode(host)).toBe(mode));
