// Loaded for the first HTTP server: undici is slow to import.
export { HttpEndpoint } from './http-endpoint.ts';
export { SseTransport } from './sse.ts';
export { StreamableTransport } from './streamable.ts';
