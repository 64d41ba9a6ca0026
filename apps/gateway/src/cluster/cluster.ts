import { hash, randomBytes } from 'node:crypto';
import { isIPv6 } from 'node:net';
import type { Kernel, Replicas, Tasks } from '@plugdeck/core/host';
import { shareChanges } from './changes.ts';
import { exclusively } from './lock.ts';
import { type Message, type Presence, derive, seal, unseal } from './messages.ts';
import { Peers } from './peers.ts';
import { RedisConnection } from './redis.ts';
import { ALIVE_MS, Roster } from './roster.ts';
import { createRouter } from './router.ts';
import { SessionRouter } from './session-router.ts';
import type { ClusterSettings } from './settings.ts';
import { redisStorage } from './storage.ts';
import { shareTasks } from './tasks.ts';

const HEARTBEAT_MS = 2000;
// Long enough for the replica that takes a session over to say so in the session's record.
const CLAIM_MS = 10_000;

/** The URL at which others reach a server, given its address on the way to Redis. */
export function reachableAt(listening: string, localAddress?: string): string | undefined {
  const { hostname, port, origin } = new URL(listening);
  if (hostname !== '0.0.0.0' && hostname !== '[::]') return origin;
  if (!localAddress) return undefined;
  return `http://${isIPv6(localAddress) ? `[${localAddress}]` : localAddress}:${port || 80}`;
}

/** Makes this process one of the replicas that share a Redis. It works on while Redis is down. */
export async function joinCluster(kernel: Kernel, redisUrl: string, settings: ClusterSettings) {
  const self = kernel.handles.owner;
  const redis = new RedisConnection(redisUrl, settings.name, kernel.log);
  const roster = new Roster();
  let secret = settings.secret ?? randomBytes(32).toString('hex');
  let stage: Presence['stage'] = 'ready';
  let listening: string | undefined;
  let soon: NodeJS.Immediate | undefined;
  let warned = false;
  let tasks: ReturnType<typeof shareTasks> | undefined;
  const storage = redisStorage(redis, () => secret);
  let sessions: SessionRouter | undefined;

  async function announce() {
    soon = undefined;
    if (!redis.up) return;
    const before = secret;
    if (!settings.secret) secret = (await redis.agreeOn(secret)) ?? secret;
    if (secret !== before) sessions?.recheck();
    const address = listening && (settings.address ?? reachableAt(listening, redis.localAddress));
    if (!address) return;
    const here = { address, stage, subscriptions: kernel.audiences.subscriptions() };
    const text = seal(secret, { owner: self, here });
    await Promise.all([redis.register(self, text, ALIVE_MS), redis.publish(text)]);
  }
  const announceSoon = () => void (soon ??= setImmediate(() => void announce()));
  const publish = (change: Partial<Message>) =>
    void redis.publish(seal(secret, { owner: self, ...change }));
  const changes = shareChanges(kernel, publish, announceSoon);

  function hear(text: string | undefined) {
    if (text === undefined) return;
    const message = unseal(secret, text);
    if (!message && !warned && listening) {
      warned = true;
      kernel.log.warn('Ignoring a replica with another cluster.secret. Give all the same one.');
    }
    if (!message || message.owner === self) return;
    changes.hear(message);
    tasks?.hear(message);
    if (message.displaced === self) sessions?.recheck();
    if (!message.here) return;
    if (roster.note(message.owner, message.here)) announceSoon();
    changes.watchForOthers(roster.subscriptions());
  }

  const heartbeat = setInterval(() => {
    roster.sweep(redis.up);
    changes.watchForOthers(roster.subscriptions());
    announceSoon();
    void tasks?.announce();
  }, HEARTBEAT_MS).unref();
  redis.onMessage = hear;
  redis.onUp = () => {
    announceSoon();
    // It may have come back empty, and others may have taken this replica for lost.
    sessions?.recheck();
  };
  await redis.settled();
  await announce();

  const peers = new Peers(roster, kernel.limits.shutdownSeconds * 1000, async (owner) =>
    hear(await redis.lookUp(owner)),
  );
  const route = createRouter(self, peers);
  const replicas: Replicas = {
    attach(own) {
      sessions = new SessionRouter({
        self,
        own,
        peers,
        most: kernel.limits.sessions,
        claim: (id, from) => redis.claim(hash('sha256', `${id} ${from}`), self, CLAIM_MS),
        displace: (displaced) => publish({ displaced }),
      });
    },
    route: (arrival) =>
      arrival.session ? sessions?.route(arrival, arrival.session) : route(arrival),
    enter(next) {
      stage = next;
      if (next === 'draining') sessions?.drain();
      // Unloading its plugins changes nothing for the others' clients.
      if (next === 'gone') changes.close();
      announceSoon();
    },
  };

  return {
    replicas,
    count: (id: string, ms: number) => redis.count(id, ms),
    exclusively: <Value>(name: string, work: () => Promise<Value>) =>
      exclusively(redis, name, work),
    stateKey: () => derive(secret, 'request state'),
    storage,
    // A replica that cannot be reached may still be at work.
    isAlive: (owner: string) => roster.beats(owner, 2.5 * HEARTBEAT_MS),
    shareTasks: (own: Tasks) =>
      (tasks = shareTasks(own, {
        self,
        storage,
        others: () => roster.owners(),
        publish,
      })),
    gauges: {
      plugdeck_redis_up: { help: 'Whether Redis is connected.', read: () => Number(redis.up) },
      plugdeck_peers: { help: 'Other replicas that take work.', read: () => roster.ready().length },
    },
    /** Tells the others where this replica listens. */
    register(url: string) {
      listening = url;
      return announce();
    },
    close() {
      clearInterval(heartbeat);
      redis.close();
    },
  };
}
