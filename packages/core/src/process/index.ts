export { type PoolOptions, WorkerPool, WorkerStopped } from './pool.ts';
export { OWN_GROUP, guard, killTree } from './watchdog.ts';
