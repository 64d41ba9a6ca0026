// The desktop bundle's entry. Its settings come from a form, unless that names a config file.
import { fileURLToPath } from 'node:url';

process.env.PLUGDECK_CONFIG ||= fileURLToPath(new URL('plugdeck.json', import.meta.url));
await import(new URL('dist/cli.js', import.meta.url).href);
