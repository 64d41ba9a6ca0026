export { type PoolOptions, WorkerPool, WorkerStopped } from './pool.js';
export { OWN_GROUP, guard, killTree } from './watchdog.js';
