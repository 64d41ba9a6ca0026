import { serveJobs } from '@plugdeck/core/worker';
import { limitMemory } from '../sqlite/memory-limit.js';
import { runJob } from '../sqlite/run.js';

serveJobs(limitMemory(runJob));
