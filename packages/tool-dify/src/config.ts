import type { Deck } from '@plugdeck/core';
import * as z from 'zod';

const CLOUD = 'https://api.dify.ai/v1';
const DESCRIPTION =
  "Send a message to the user's Dify app and get its answer. Use it when the user asks for that app or its knowledge.";

const url = z.url({ protocol: /^https?$/ });
const description = z.string().trim().min(1).max(2000);
const inputs = z
  .record(z.string(), z.unknown())
  .default({})
  .describe("Values for the app's input variables. A call's own inputs beat them");

/** The plugin's settings. */
export const config = z.strictObject({
  url: url.default(CLOUD).describe("The base URL of Dify's service API"),
  apiKey: z.string().trim().optional().describe('The API key of the app behind generate_dify'),
  description: description
    .default(DESCRIPTION)
    .describe('Tells the model when to use generate_dify'),
  inputs,
  timeoutSeconds: z
    .number()
    .positive()
    .max(3600)
    .default(300)
    .describe('How long one answer may take'),
  apps: z
    .record(
      z.string(),
      z.strictObject({
        apiKey: z.string().trim().min(1).describe("This app's API key"),
        description: description.describe('Tells the model when to use this app'),
        url: url.optional().describe('Its base URL, if it differs'),
        inputs,
      }),
    )
    .default({})
    .describe('More apps, by the name of the tool that serves each'),
});

/** The environment variables that the plugin reads. */
export const variables = {
  DIFY_API_KEY: { description: 'The API key of a Dify chat app', secret: true },
  DIFY_API_URL: { description: `The base URL of Dify's service API. The default is ${CLOUD}` },
};

/** One app, and the tool that serves it. */
export interface AppSettings {
  tool: string;
  description: string;
  url: string;
  apiKey: string;
  inputs: Record<string, unknown>;
  timeoutMs: number;
}

/** Takes the base URL as Dify shows it, a bare host, or the endpoint from its examples. */
function baseUrl(typed: string) {
  if (!url.safeParse(typed).success) throw new Error(`DIFY_API_URL must be a URL like ${CLOUD}.`);
  const base = new URL(typed);
  base.pathname = base.pathname.replace(/(?:\/chat-messages)?\/*$/, '') || '/v1';
  base.search = base.hash = '';
  return base.href;
}

/** The apps that have a key, from the config and the environment. */
export function appsOf(given: z.output<typeof config>, env: Deck['env']): AppSettings[] {
  const apiKey = env.DIFY_API_KEY?.trim() || given.apiKey;
  const shared = env.DIFY_API_URL?.trim() || given.url;
  const main = apiKey && {
    generate_dify: { apiKey, description: given.description, inputs: given.inputs },
  };
  const apps: [string, (typeof given.apps)[string]][] = [main || {}, given.apps].flatMap(
    Object.entries,
  );
  return apps.map(([tool, app]) => ({
    ...app,
    tool,
    url: baseUrl(app.url ?? shared),
    timeoutMs: given.timeoutSeconds * 1000,
  }));
}
