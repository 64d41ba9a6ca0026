import { serveJobs } from '@plugdeck/core/worker';
import type { ConvertJob } from '../export/formats.ts';
import { writeParquet } from '../export/parquet.ts';
import { writeXlsx } from '../export/xlsx.ts';

serveJobs((job: ConvertJob) => (job.format === 'xlsx' ? writeXlsx(job) : writeParquet(job)));
