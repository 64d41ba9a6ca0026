import { serveJobs } from '@plugdeck/core/worker';
import robotsParser from 'robots-parser';
import { convertFile, convertPage } from '../extract/convert.js';
import type { ExtractJob } from '../extract/jobs.js';

// The package's types describe a default export that its CommonJS code does not have.
const parseRobots = robotsParser as unknown as typeof robotsParser.default;

serveJobs((job: ExtractJob): unknown => {
  if (job.kind === 'file') return convertFile(job);
  if (job.kind === 'page') return convertPage(job);
  return parseRobots(new URL('/robots.txt', job.url).href, job.rules).isAllowed(
    job.url,
    'Plugdeck',
  );
});
