import { serveJobs } from '@plugdeck/core/worker';
import { limitMemory } from '../sqlite/memory-limit.ts';
import { runJob } from '../sqlite/run.ts';

serveJobs(limitMemory(runJob));
