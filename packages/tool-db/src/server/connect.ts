import { readFile } from 'node:fs/promises';
import { ToolError, messageOf } from '@plugdeck/core';
import type { ServerAddress } from '../address.ts';

/** How long opening a connection may take. */
export const CONNECT_MS = 10_000;

/** TLS settings, in the terms that both drivers share. */
export interface Tls {
  rejectUnauthorized: boolean;
  verifyIdentity: boolean;
  ca?: string;
  cert?: string;
  key?: string;
}

const NO_TLS = /does not support (?:SSL|secure) connection/i;

// A certificate that a server made for itself names no host, so naming its authority is not enough.
const OWN_CERTIFICATE =
  "If the server made its own certificate, as MySQL does, set sslmode=verify-ca&sslrootcert=FILE (MySQL's is ca.pem in its data folder), or sslmode=no-verify to encrypt without a check.";

const ADVICE: [symptom: RegExp, advice: string][] = [
  [NO_TLS, 'Turn TLS on in the server or, on a network that you trust, set sslmode=disable.'],
  [/altnames|cert's/i, 'Use the host name that the certificate names, or set sslmode=verify-ca.'],
  [
    /certificate/i,
    `Set sslrootcert to the file of the authority that signed the server's. ${OWN_CERTIFICATE}`,
  ],
  [
    /RSA public key/,
    `This login needs TLS (sslmode=require) or the server's public key (serverPublicKey=FILE, which is public_key.pem in its data folder). ${OWN_CERTIFICATE}`,
  ],
  [/password must be a non-empty/, 'Put the password in the URL, or in DB_PASSWORD.'],
  [
    /no encryption|insecure transport/i,
    `If the server demands TLS, set sslmode=require. ${OWN_CERTIFICATE}`,
  ],
  [
    /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENOENT|time(?:d ?)?out/i,
    'Check the address, and that it is up.',
  ],
];

/** The text of a file that the URL names, if it names one. */
export async function readSetting(path: string | undefined): Promise<string | undefined> {
  return path === undefined ? undefined : readFile(path, 'utf8');
}

async function tlsOf({ sslmode, files }: ServerAddress): Promise<Tls | undefined> {
  if (sslmode === 'disable') return undefined;
  const [ca, cert, key] = await Promise.all([files.ca, files.cert, files.key].map(readSetting));
  const rejectUnauthorized = sslmode !== 'no-verify';
  const verifyIdentity = rejectUnauthorized && sslmode !== 'verify-ca';
  return { rejectUnauthorized, verifyIdentity, ca, cert, key };
}

function protectionOf(tls: Tls | undefined) {
  if (!tls) return 'not encrypted';
  if (!tls.rejectUnauthorized) return 'TLS with an unchecked certificate';
  return tls.verifyIdentity ? 'verified TLS' : 'TLS with an unchecked host name';
}

function explain(error: unknown, { socket, host, port }: ServerAddress) {
  // A name with several addresses fails with one error for each, and no message of its own.
  const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  const advice = ADVICE.find(([symptom]) => symptom.test(cause))?.[1] ?? '';
  const [sentence] = cause.split(/\. |\.$/);
  const place = socket ?? `${host}:${port}`;
  return new ToolError(`Cannot connect to the database at ${place}: ${sentence}. ${advice}`.trim());
}

/** Opens a source's connections with the TLS that its address asks for, and explains a failure. */
export class Connector {
  /** What protected the latest connection. */
  protection?: string;
  #hadTls = false;
  readonly address: ServerAddress;

  constructor(address: ServerAddress) {
    this.address = address;
  }

  async connect<Connection>(open: (tls?: Tls) => Promise<Connection>): Promise<Connection> {
    try {
      let tls = await tlsOf(this.address);
      const connection = await open(tls).catch((error: unknown) => {
        // When a server that had TLS stops offering it, someone else may be answering.
        const optional = this.address.sslmode === 'prefer' && !this.#hadTls;
        if (!optional || !NO_TLS.test(messageOf(error))) throw error;
        tls = undefined;
        return open();
      });
      this.#hadTls ||= tls !== undefined;
      this.protection = protectionOf(tls);
      return connection;
    } catch (error) {
      throw explain(error, this.address);
    }
  }
}
