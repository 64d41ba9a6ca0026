import { brave } from './brave.ts';
import { exa } from './exa.ts';
import { searxng } from './searxng.ts';
import { serper } from './serper.ts';
import { tavily } from './tavily.ts';
import { wikipedia } from './wikipedia.ts';

/** Every provider, by the `type` that configures it. */
export const PROVIDERS = { tavily, brave, searxng, exa, serper, wikipedia };

/** A provider's name in the config. */
export type ProviderType = keyof typeof PROVIDERS;
