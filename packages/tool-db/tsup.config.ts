import { buildView } from '../../scripts/build-view.ts';
import { preset } from '../../scripts/tsup-preset.ts';

const builds = preset({ native: ['@duckdb/node-api'] });
buildView('table');

export default builds;
