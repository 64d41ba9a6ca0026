#!/usr/bin/env node
import { prepareNode } from '@plugdeck/core/launch';

prepareNode();
await import('./main.ts');
