import { serveJobs } from '@plugdeck/core/worker';
import { answer } from '../answer.ts';

serveJobs(answer);
