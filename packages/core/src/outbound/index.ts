export { deadline } from './abort.ts';
export { type CacheOptions, LoadingCache } from './cache.ts';
export { HttpClient, type ServerEvent } from './client.ts';
export { type FailureReason, OutboundError } from './failure.ts';
export type { ClientOptions, RequestOptions } from './options.ts';
export type { Reply, ReplyHead } from './reply.ts';
