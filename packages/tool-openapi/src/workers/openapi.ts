// A large spec takes seconds to parse, and a hostile one any amount of memory.
import { serveJobs } from '@plugdeck/core/worker';
import { compile } from '../spec/compile.ts';

serveJobs(compile);
