// Stands in for a plugin's worker: holds `path` megabytes on its heap, or never answers.
import { serveJobs } from '@plugdeck/core/worker';

serveJobs(({ path }) =>
  path === 'never'
    ? new Promise(() => {})
    : Array.from({ length: Number(path) / 8 }, () => Array(2 ** 20).fill(0.5)).length * 8,
);
