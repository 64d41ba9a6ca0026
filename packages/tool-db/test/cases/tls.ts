import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { openForTest } from '../databases.ts';

const SSL_REQUEST = Buffer.from('0000000804d2162f', 'hex');
const CLIENT_SSL = 0x0800;

/** A way to the server on loopback. While `hidesTls` is set, the server seems to have no TLS. */
async function relayTo({ kind, server }) {
  const sockets = new Set();
  const listener = createServer((client) => {
    const upstream = connect(server.port, '127.0.0.1');
    for (const socket of [client, upstream]) sockets.add(socket.on('error', () => {}));
    const [speaker, hearer] = kind === 'postgres' ? [client, upstream] : [upstream, client];
    hearer.pipe(speaker);
    speaker.once('data', (first) => {
      if (relay.hidesTls && kind === 'mysql') {
        const flags = first.indexOf(0, 5) + 14;
        first.writeUInt16LE(first.readUInt16LE(flags) & ~CLIENT_SSL, flags);
      }
      if (relay.hidesTls && first.equals(SSL_REQUEST)) client.write('N');
      else hearer.write(first);
      speaker.pipe(hearer);
    });
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const relay = {
    hidesTls: false,
    url: server.url.replace(`:${server.port}/`, `:${listener.address().port}/`),
    drop: () => sockets.forEach((socket) => socket.destroy()),
  };
  onTestFinished(() => {
    relay.drop();
    listener.close();
  });
  return relay;
}

export function tlsCases(db) {
  const open = (query, url = db.server.url) => {
    const { ca, stranger } = db.server.certificates;
    const files = { CA: ca, STRANGER: stranger };
    return openForTest({ url: `${url}?${query.replace(/CA|STRANGER/, (name) => files[name])}` });
  };
  // The certificate names 127.0.0.1 alone.
  const renamed = () => db.server.url.replace('127.0.0.1', 'localhost');

  async function expectProtection(deck, said) {
    const [row] = await deck.rows(
      db.pick({
        postgres: 'select cipher from pg_stat_ssl where pid = pg_backend_pid()',
        mysql: "show status like 'Ssl_cipher'",
      }),
    );
    expect(Boolean(row.at(-1))).toBe(said !== 'not encrypted');
    expect((await deck.check())[0].message).toContain(`, ${said}.`);
  }

  test.for([
    ['', 'not encrypted'],
    ['sslmode=require&sslrootcert=CA', 'verified TLS'],
    ['sslmode=prefer&sslrootcert=CA', 'verified TLS'],
    ['sslmode=no-verify', 'TLS with an unchecked certificate'],
    ['sslmode=verify-ca&sslrootcert=CA', 'TLS with an unchecked host name'],
  ])('?%s is reported as %s', async ([query, said]) => {
    await expectProtection(await open(query, said.includes('host') ? renamed() : undefined), said);
  });

  test.for(['require', 'prefer'])('%s refuses another authority or host', async (mode) => {
    for (const authority of ['', '&sslrootcert=STRANGER']) {
      const deck = await open(`sslmode=${mode}${authority}`);
      expect(await deck.error('select 1')).toContain('Set sslrootcert');
    }
    const deck = await open(`sslmode=${mode}&sslrootcert=CA`, renamed());
    expect(await deck.error('select 1')).toContain('the certificate names');
  });

  test('only prefer goes on without TLS, and is then reported as not encrypted', async () => {
    const { url } = Object.assign(await relayTo(db), { hidesTls: true });
    await expectProtection(await open('sslmode=prefer', url), 'not encrypted');
    for (const query of ['sslmode=require', 'sslmode=no-verify', 'sslrootcert=CA']) {
      expect(await (await open(query, url)).error('select 1')).toContain('Turn TLS on');
    }
  });

  test('prefer does not give up TLS that it once had', async () => {
    const relay = await relayTo(db);
    const deck = await open('sslmode=prefer&sslrootcert=CA', relay.url);
    await expectProtection(deck, 'verified TLS');
    relay.hidesTls = true;
    relay.drop();
    await deck.query('select 1');
    expect(await deck.error('select 1')).toContain('Turn TLS on');
  });
}
