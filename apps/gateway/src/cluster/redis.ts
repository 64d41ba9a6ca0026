import { once } from 'node:events';
import type { Logger } from '@plugdeck/core';
import { Redis } from 'ioredis';

const ANSWER_MS = 1000;
const CONNECT_MS = 3000;

// One script, so that no counter is ever left without its expiry.
const COUNT = `
local count = redis.call('INCR', KEYS[1])
local left = redis.call('PTTL', KEYS[1])
if left < 0 or left > tonumber(ARGV[1]) then
  redis.call('PEXPIRE', KEYS[1], ARGV[1])
  left = tonumber(ARGV[1])
end
return { count, left }`;

const LEASE = `
local holder = redis.call('GET', KEYS[1])
if holder and holder ~= ARGV[1] then return 0 end
if ARGV[2] == '0' then redis.call('DEL', KEYS[1])
else redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2]) end
return 1`;

/** The connection to Redis. Nothing waits for it while it is down, and it comes back by itself. */
export class RedisConnection {
  /** Hears what any replica published, this one too. */
  onMessage?: (text: string) => void;
  /** Runs whenever Redis can be used again. */
  onUp?: () => void;
  readonly #commands: Redis;
  readonly #events: Redis;
  #failing = false;
  private readonly name: string;
  private readonly log: Logger;

  constructor(url: string, name: string, log: Logger) {
    this.name = name;
    this.log = log;
    this.#commands = new Redis(url, {
      enableOfflineQueue: false,
      maxRetriesPerRequest: 0,
      autoResendUnfulfilledCommands: false,
      autoResubscribe: false,
      // A Redis that hangs is dropped, so only the calls of that one second wait for it.
      socketTimeout: ANSWER_MS,
      connectTimeout: CONNECT_MS,
      retryStrategy: (attempt) => Math.min(attempt * 100, 1000),
      // After a failover the old primary stays connected, and refuses every write.
      reconnectOnError: ({ message }) => message.startsWith('READONLY'),
    });
    this.#events = this.#commands.duplicate();
    this.#events.on('message', (_channel, text: string) => this.onMessage?.(text));
    this.#events.on('ready', () => void this.#try(this.#events.subscribe(`${name}:events`)));
    for (const connection of [this.#commands, this.#events]) {
      connection.on('error', (error: Error) => this.#failed(error));
      connection.on('ready', () => this.up && this.onUp?.());
    }
  }

  get up(): boolean {
    return this.#commands.status === 'ready' && this.#events.status === 'ready';
  }

  /** This machine's address on the network that leads to Redis. */
  get localAddress(): string | undefined {
    return this.#commands.stream?.localAddress;
  }

  /** Waits until the first connection is made, or has failed. */
  async settled(): Promise<void> {
    const signal = AbortSignal.timeout(CONNECT_MS);
    const both = [this.#commands, this.#events].map((one) => once(one, 'ready', { signal }));
    await Promise.allSettled(both);
  }

  async count(id: string, ms: number): Promise<[count: number, left: number] | undefined> {
    const answer = await this.#try(this.#commands.eval(COUNT, 1, this.#key('rate', id), ms));
    return Array.isArray(answer) ? [Number(answer[0]), Number(answer[1])] : undefined;
  }

  /** Takes or extends a lock for `ms`, or with 0 gives it up. False if another holder has it. */
  async lease(name: string, holder: string, ms: number): Promise<boolean | undefined> {
    const answer = await this.#try(
      this.#commands.eval(LEASE, 1, this.#key('lock', name), holder, ms),
    );
    return answer === undefined ? undefined : answer === 1;
  }

  /** Stores `secret` unless one is there, and gives the one that is. */
  async agreeOn(secret: string): Promise<string | undefined> {
    const key = `${this.name}:secret`;
    await this.#try(this.#commands.set(key, secret, 'NX'));
    return (await this.#try(this.#commands.get(key))) ?? undefined;
  }

  /** Puts `claimant` under `id` for `ms`, unless another is there. Gives the one that is. */
  async claim(id: string, claimant: string, ms: number): Promise<string | undefined> {
    const key = this.#key('claim', id);
    await this.#try(this.#commands.set(key, claimant, 'PX', ms, 'NX'));
    return (await this.#try(this.#commands.get(key))) ?? undefined;
  }

  async register(owner: string, text: string, ms: number): Promise<void> {
    // Only an unanswered command shows that a connection is dead.
    const probe = this.#try(this.#events.ping());
    const set = await this.#try(this.#commands.set(this.#key('replica', owner), text, 'PX', ms));
    if (!set || !(await probe) || !this.#failing) return;
    this.#failing = false;
    this.log.info('Redis is back');
  }

  async lookUp(owner: string): Promise<string | undefined> {
    return (await this.#try(this.#commands.get(this.#key('replica', owner)))) ?? undefined;
  }

  /** Runs a command on one stored key. Unlike the other methods, it rejects while Redis is down. */
  onKey<Answer>(kind: string, id: string, run: (redis: Redis, key: string) => Promise<Answer>) {
    return run(this.#commands, this.#key(kind, id));
  }

  async publish(text: string): Promise<void> {
    await this.#try(this.#commands.publish(`${this.name}:events`, text));
  }

  close(): void {
    this.#commands.disconnect();
    this.#events.disconnect();
  }

  #key(kind: string, id: string) {
    return `${this.name}:${kind}:${id}`;
  }

  #try<Answer>(command: Promise<Answer>) {
    // A connection reports its own loss. One that is still being made is no outage.
    const { up } = this;
    return command.catch((error: Error) => (up ? this.#failed(error) : undefined));
  }

  #failed({ message }: Error): undefined {
    const msg = 'Redis cannot be used. Calls go on, and each replica counts rates by itself.';
    if (!this.#failing) this.log.error(msg, { cause: message });
    this.#failing = true;
  }
}
