// The build keeps these paths right only from a file directly in `src/`.
export const EXTRACT_WORKER = new URL('../dist/workers/extract.js', import.meta.url);
export const DOCUMENTS_WORKER = new URL('../dist/workers/documents.js', import.meta.url);
