// Loaded for the first HTTP server: undici is slow to import.
export { Remote } from './remote.ts';
export { SseWire } from './sse.ts';
export { StreamableWire } from './streamable.ts';
