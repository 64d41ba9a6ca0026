import { delimiter } from 'node:path';
import { type Deck, ToolError } from '@plugdeck/core';
import * as z from 'zod';
import { PROVIDERS, type ProviderType } from './providers/index.ts';

const TYPES = Object.keys(PROVIDERS) as [ProviderType, ...ProviderType[]];

const baseUrl = z
  .string()
  .trim()
  .regex(/^https?:\/\/[^\s?#]+$/i, 'Write a base URL like https://search.example.com');

const provider = z.strictObject({
  type: z.string().trim().toLowerCase().pipe(z.enum(TYPES)).describe(TYPES.join(', ')),
  apiKey: z.string().trim().optional().describe('Sent to this provider only.'),
  url: baseUrl.optional().describe('Its base URL. SearXNG needs one.'),
  requestsPerSecond: z
    .number()
    .min(0.1)
    .optional()
    .describe('Searches queue to keep this pace. Default: 1 for Brave, 3 for Wikipedia.'),
});

/** The plugin's settings. */
export const config = z.strictObject({
  providers: z
    .array(provider)
    .max(8)
    .optional()
    .describe('Tried in order, on failure. Default: keyless Tavily, then Wikipedia. [] is none.'),
  allowHosts: z
    .array(z.string())
    .default([])
    .describe('Non-public hosts that fetch_page may read: wiki.corp, *.corp or localhost:3000.'),
  folders: z
    .array(z.string().min(1))
    .max(64)
    .default([])
    .describe('Folders for search_documents and read_document.'),
  indexWaitSeconds: z
    .number()
    .min(0)
    .max(45)
    .default(20)
    .describe('How long a search waits for indexing before it answers as incomplete.'),
  keyless: z
    .strictObject({
      tavily: baseUrl.optional().describe("Replaces Tavily's base URL."),
      wikipedia: baseUrl.optional().describe("Replaces Wikipedia's. {language} is filled in."),
    })
    .default({})
    .describe('Where the default providers are, for a mirror or a test.'),
});

/** The environment variables that it reads. They beat the config file. */
export const variables = {
  SEARCH_PROVIDER: { description: `The one web search provider: ${TYPES.join(', ')}.` },
  SEARCH_API_KEY: { description: "That provider's API key.", secret: true },
  SEARCH_URL: { description: "That provider's base URL. SearXNG needs one." },
  SEARCH_FOLDERS: { description: 'Folders to search, separated as in PATH.' },
  SEARCH_ALLOW_HOSTS: { description: 'Non-public hosts that fetch_page may read, with commas.' },
};

type Config = z.output<typeof config>;

/** One provider as the user set it up. */
export type ProviderSettings = z.output<typeof provider>;

function providersOf({ providers, keyless }: Config, env: Deck['env']): ProviderSettings[] {
  const read = (name: keyof typeof variables) => env[name]?.trim() || undefined;
  const type = read('SEARCH_PROVIDER')?.toLowerCase();
  if (type) {
    const inFile = providers?.find((entry) => entry.type === type);
    const apiKey = read('SEARCH_API_KEY') ?? inFile?.apiKey;
    const url = read('SEARCH_URL') ?? inFile?.url;
    const { data, error } = provider.safeParse({ ...inFile, type, apiKey, url });
    if (data) return [data];
    throw new ToolError(
      error.issues[0]?.path[0] === 'type'
        ? `SEARCH_PROVIDER must be one of ${TYPES.join(', ')}.`
        : 'SEARCH_URL must be a base URL like https://search.example.com.',
    );
  }
  if (providers) return providers;
  // To guess whose key it is would send it to the wrong service.
  if (read('SEARCH_API_KEY') ?? read('SEARCH_URL')) {
    throw new ToolError(
      `SEARCH_API_KEY and SEARCH_URL need SEARCH_PROVIDER: one of ${TYPES.join(', ')}.`,
    );
  }
  return [
    { type: 'tavily', url: keyless.tavily },
    { type: 'wikipedia', url: keyless.wikipedia },
  ];
}

/** The settings in force, from the file and the environment. */
export function settingsOf(deck: Deck, file: Config) {
  const list = (name: keyof typeof variables, separator: string) => {
    const items = deck.env[name]?.split(separator).map((item) => item.trim());
    return items?.some(Boolean) ? items.filter(Boolean) : undefined;
  };
  const folders = list('SEARCH_FOLDERS', delimiter) ?? file.folders;
  return {
    providers: providersOf(file, deck.env),
    allowHosts: list('SEARCH_ALLOW_HOSTS', ',') ?? file.allowHosts,
    folders: folders.map((folder) => deck.resolvePath(folder)),
    indexWaitMs: file.indexWaitSeconds * 1000,
  };
}
