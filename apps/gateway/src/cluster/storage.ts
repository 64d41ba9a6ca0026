import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import type { Storage } from '@plugdeck/core/host';
import { derive } from './messages.ts';
import type { RedisConnection } from './redis.ts';

const CIPHER = 'aes-256-gcm';
const NONCE = 12;
const TAG = 16;

function encrypt(key: Buffer, text: string) {
  const nonce = randomBytes(NONCE);
  const cipher = createCipheriv(CIPHER, key, nonce);
  return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
}

/** The text, if it was written with this key and not changed since. */
function decrypt(key: Buffer, bytes: Buffer) {
  try {
    const cipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE), { authTagLength: TAG });
    cipher.setAuthTag(bytes.subarray(-TAG));
    return Buffer.concat([cipher.update(bytes.subarray(NONCE, -TAG)), cipher.final()]).toString();
  } catch {
    return undefined;
  }
}

/** What replicas store for each other. Only a holder of their secret can read, change or move it. */
export function redisStorage(redis: RedisConnection, secret: () => string): Storage {
  const keyFor = (name: string) => Buffer.from(derive(secret(), `storage ${name}`), 'hex');
  return {
    get: (kind, id) =>
      redis.onKey(kind, id, async (commands, name) => {
        const bytes = await commands.getBuffer(name);
        return bytes ? decrypt(keyFor(name), bytes) : undefined;
      }),
    set: (kind, id, text, ms) =>
      redis.onKey(kind, id, async (commands, name) => {
        await commands.set(name, encrypt(keyFor(name), text), 'PX', ms);
      }),
    delete: (kind, id) =>
      redis.onKey(kind, id, async (commands, name) => {
        await commands.del(name);
      }),
  };
}
