import { serveJobs } from '@plugdeck/core/worker';
import { Indexer } from '../documents/indexer.ts';
import type { DocumentsJob } from '../documents/jobs.ts';

let indexer: Indexer | undefined;

serveJobs((job: DocumentsJob): unknown => {
  indexer ??= new Indexer(job.setup);
  return job.kind === 'locate' ? indexer.locate(job.path) : indexer.search(job);
});
