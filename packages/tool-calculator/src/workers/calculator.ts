import { serveJobs } from '@plugdeck/core/worker';
import { answer } from '../answer.js';

serveJobs(answer);
