import { brave } from './brave.js';
import { exa } from './exa.js';
import { searxng } from './searxng.js';
import { serper } from './serper.js';
import { tavily } from './tavily.js';
import { wikipedia } from './wikipedia.js';

/** Every provider, by the `type` that configures it. */
export const PROVIDERS = { tavily, brave, searxng, exa, serper, wikipedia };

/** A provider's name in the config. */
export type ProviderType = keyof typeof PROVIDERS;
