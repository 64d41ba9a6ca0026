export { deadline } from './abort.js';
export { type CacheOptions, LoadingCache } from './cache.js';
export { HttpClient, type ServerEvent } from './client.js';
export { type FailureReason, OutboundError } from './failure.js';
export type { ClientOptions, RequestOptions } from './options.js';
export type { Reply, ReplyHead } from './reply.js';
