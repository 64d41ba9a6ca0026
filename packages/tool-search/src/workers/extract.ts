import { serveJobs } from '@plugdeck/core/worker';
import { convertFile, convertPage } from '../extract/convert.ts';
import type { ExtractJob } from '../extract/jobs.ts';
import { robotsAllow } from '../extract/robots-rules.ts';

serveJobs((job: ExtractJob): unknown => {
  if (job.kind === 'file') return convertFile(job);
  if (job.kind === 'page') return convertPage(job);
  return robotsAllow(job);
});
