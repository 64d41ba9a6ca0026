import { type Storage, decrypt, encrypt } from '@plugdeck/core/host';
import { derive } from './messages.ts';
import type { RedisConnection } from './redis.ts';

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
