import { serveJobs } from '@plugdeck/core/worker';
import { importFile } from '../files/import/import-file.ts';
import { type ImportJob, MEMORY_MB, type QueryJob } from '../files/jobs.ts';
import { runQuery } from '../files/query.ts';
import { limitMemory } from '../sqlite/memory-limit.ts';

const run = async (job: ImportJob | QueryJob) => ('file' in job ? importFile(job) : runQuery(job));

serveJobs(limitMemory(run, MEMORY_MB));
