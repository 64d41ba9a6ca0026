import { serveJobs } from '@plugdeck/core/worker';
import { Indexer } from '../documents/indexer.js';
import type { DocumentsJob } from '../documents/jobs.js';

let indexer: Indexer | undefined;

serveJobs((job: DocumentsJob): unknown => {
  indexer ??= new Indexer(job.setup);
  return job.kind === 'locate' ? indexer.locate(job.path) : indexer.search(job);
});
