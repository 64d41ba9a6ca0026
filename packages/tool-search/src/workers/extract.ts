import { serveJobs } from '@plugdeck/core/worker';
import { convertFile, convertPage } from '../extract/convert.js';
import type { ExtractJob } from '../extract/jobs.js';
import { robotsAllow } from '../extract/robots-rules.js';

serveJobs((job: ExtractJob): unknown => {
  if (job.kind === 'file') return convertFile(job);
  if (job.kind === 'page') return convertPage(job);
  return robotsAllow(job);
});
