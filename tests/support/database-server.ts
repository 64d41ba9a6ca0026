import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chown, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';

const execute = promisify(execFile);

// Database servers refuse to run as root.
const NOBODY = 65534;
const account = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

/** Runs a program to its end, in `folder` and as the account that owns it. */
export const runIn = (folder, program, args) => execute(program, args, { ...account, cwd: folder });

/** An empty folder for a server's files. */
export async function serverFolder() {
  const folder = await mkdtemp(join(tmpdir(), 'plugdeck-db-'));
  if (account.uid) await chown(folder, NOBODY, NOBODY);
  return folder;
}

/** Makes an authority, a certificate from it for 127.0.0.1 alone, and an unrelated authority. */
export async function makeCertificates(folder) {
  const make = (name, ...more) =>
    runIn(folder, 'openssl', [
      ...'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2'.split(' '),
      '-subj',
      `/CN=${name}`,
      '-keyout',
      `${name}.key`,
      '-out',
      `${name}.pem`,
      ...more,
    ]);
  await Promise.all([make('ca'), make('stranger')]);
  await make(
    'server',
    '-CA',
    'ca.pem',
    '-CAkey',
    'ca.key',
    '-addext',
    'subjectAltName=IP:127.0.0.1',
    '-addext',
    'basicConstraints=CA:FALSE',
  );
  const [ca, stranger, cert, key] = ['ca.pem', 'stranger.pem', 'server.pem', 'server.key'].map(
    (file) => join(folder, file),
  );
  return { ca, stranger, cert, key };
}

/** Starts a server and waits until `probe` succeeds. `signal` is the one that ends it quickly. */
export async function supervise({ folder, program, args, signal, probe }) {
  let child;
  const running = () => child.exitCode === null && child.signalCode === null;
  const kill = () => child.kill(signal);

  async function resume() {
    let log = '';
    child = spawn(program, args, { ...account, cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] });
    child.stderr.on('data', (chunk) => (log = `${log}${chunk}`.slice(-4000)));
    const answers = () => probe().then(Boolean, () => false);
    while (!(await answers())) {
      if (!running()) throw new Error(`${program} ended at start-up:\n${log}`);
      await delay(50);
    }
  }

  async function halt() {
    if (running() && kill()) await once(child, 'exit');
  }

  process.on('exit', kill);
  await resume();
  return {
    /** Takes the server down, and keeps its data. */
    halt,
    /** Brings it up again on the same port. */
    resume,
    restart: () => halt().then(resume),
    /** Ends the server, and removes its files. */
    async stop() {
      process.off('exit', kill);
      await halt();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
