import { writeFileSync } from 'node:fs';
import { editorSchema } from '../../scripts/config-schema.ts';
import { starterTemplate } from '../../scripts/starter-template.ts';
import { preset } from '../../scripts/tsup-preset.ts';

export default () => {
  const builds = preset({ library: {} });
  writeFileSync('dist/starter.json', JSON.stringify(starterTemplate()));
  writeFileSync('dist/config.schema.json', JSON.stringify(editorSchema(), null, 2));
  return builds;
};
