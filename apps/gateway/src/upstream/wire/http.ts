// Loaded for the first HTTP server: undici is slow to import.
export { Remote } from './remote.js';
export { SseWire } from './sse.js';
export { StreamableWire } from './streamable.js';
