import { preset } from '../../scripts/tsup-preset.ts';

export default preset({
  library: {
    index: 'src/index.ts',
    outbound: 'src/outbound/index.ts',
    decode: 'src/text/decode.ts',
    process: 'src/process/index.ts',
    worker: 'src/process/worker.ts',
    host: 'src/host.ts',
    launch: 'src/launch/index.ts',
    testing: 'src/testing/index.ts',
  },
});
