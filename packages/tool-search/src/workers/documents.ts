import { serveJobs } from '@plugdeck/core/worker';
import { Indexer } from '../documents/indexer.ts';
import type { DocumentsJob } from '../documents/jobs.ts';

let indexer: Indexer | undefined;

serveJobs((job: DocumentsJob): unknown => {
  indexer ??= new Indexer(job.setup);
  if (job.kind === 'locate') return indexer.locate(job.path);
  return job.kind === 'list' ? indexer.list(job) : indexer.search(job);
});
