// Only from a file directly in src/ are these paths right in the source and in every bundle.
export const SQLITE_WORKER = new URL('../dist/workers/sqlite.js', import.meta.url);
export const FILES_WORKER = new URL('../dist/workers/files.js', import.meta.url);
export const EXPORT_WORKER = new URL('../dist/workers/export.js', import.meta.url);
