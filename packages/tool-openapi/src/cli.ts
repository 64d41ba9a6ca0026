#!/usr/bin/env node
import { servePlugin } from '@plugdeck/core/launch';
import manifest from '../package.json' with { type: 'json' };

await servePlugin(() => import('./index.ts'), manifest);
