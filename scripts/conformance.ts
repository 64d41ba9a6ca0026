import { FIXTURE, runConformance } from './conformance-suite.js';
import { launchHttp } from './launch.js';

const gateway = await launchHttp(['--plugins', FIXTURE]);
try {
  await runConformance('The gateway', gateway.url);
} finally {
  await gateway.stop();
}
