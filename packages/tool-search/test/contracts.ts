import * as z from 'zod';
import type { Received } from '../../../tests/support/local-server.ts';

type Answer = [status: number, body: unknown, headers?: Record<string, string>];

/** What one provider's documentation says that it accepts and answers. */
export interface Contract {
  route: string;
  keyOf?(request: Received): unknown;
  /** The query string or JSON body. */
  parameters: z.ZodType;
  results(pages: { title: string; url: string; text: string }[]): unknown;
  invalid(field: string): Answer;
  wrongKey?: Answer;
  throttled: Answer;
}

const domains = z.array(z.string().regex(/^[\w.-]+$/)).optional();
const between = (low: number, high: number) => z.coerce.number().int().min(low).max(high);
const period = z.enum(['day', 'week', 'month', 'year']).optional();
const braveError = (status: number, code: string, meta = {}): Answer => [
  status,
  { type: 'ErrorResponse', error: { status, code, detail: 'Unable to serve the request.', meta } },
];

export const CONTRACTS = {
  tavily: {
    route: 'POST /search',
    keyOf: ({ headers }) =>
      headers.authorization?.replace('Bearer ', '') ?? headers['x-tavily-access-mode'],
    parameters: z.strictObject({
      query: z.string().max(1500),
      max_results: between(0, 20),
      search_depth: z.enum(['basic', 'fast', 'ultra-fast', 'advanced']),
      time_range: period,
      include_domains: domains,
      exclude_domains: domains,
      language: z.string().optional(),
      country: z.enum(['germany', 'united kingdom', 'singapore', 'turkey']).optional(),
    }),
    results: (pages) => ({
      answer: null,
      results: pages.map(({ title, url, text }) => ({ title, url, content: text, score: 0.5 })),
    }),
    invalid: (field) => [400, { detail: { error: `Invalid ${field}.` } }],
    wrongKey: [401, { detail: { error: 'Unauthorized: missing or invalid API key.' } }],
    throttled: [429, { detail: { error: 'Too many requests.' } }, { 'retry-after': '60' }],
  },
  brave: {
    route: 'GET /res/v1/web/search',
    keyOf: ({ headers }) => headers['x-subscription-token'],
    parameters: z.strictObject({
      q: z
        .string()
        .max(400)
        .regex(/^(?:\S+\s+){0,49}\S+$/),
      count: between(1, 20),
      freshness: z.enum(['pd', 'pw', 'pm', 'py']).optional(),
      country: z.enum(['DE', 'GB', 'JP', 'US']).optional(),
      search_lang: z.enum(['de', 'en', 'jp', 'pt-br', 'zh-hans', 'zh-hant']).optional(),
      text_decorations: z.enum(['true', 'false']),
    }),
    results: (pages) => ({
      type: 'search',
      ...(pages.length > 0 && {
        web: { results: pages.map(({ title, url, text }) => ({ title, url, description: text })) },
      }),
    }),
    invalid: (field) => braveError(422, 'VALIDATION', { errors: [{ loc: ['query', field] }] }),
    wrongKey: braveError(422, 'SUBSCRIPTION_TOKEN_INVALID'),
    throttled: braveError(429, 'RATE_LIMITED'),
  },
  searxng: {
    route: 'GET /search',
    parameters: z.strictObject({
      q: z.string().regex(/^(?!(?:.*\s)?[!:<])/),
      format: z.literal('json'),
      time_range: period,
      language: z.string().optional(),
    }),
    results: (pages) => ({
      results: pages.map(({ title, url, text }) => ({ title, url, content: text })),
      unresponsive_engines: [],
    }),
    invalid: (field) => [400, { error: `Invalid value for parameter ${field}` }],
    throttled: [429, 'Too Many Requests'],
  },
  exa: {
    route: 'POST /search',
    keyOf: ({ headers }) => headers['x-api-key'],
    parameters: z.strictObject({
      query: z.string(),
      numResults: between(1, 100),
      type: z.enum(['auto', 'fast', 'instant', 'neural', 'deep']),
      contents: z.strictObject({ highlights: z.literal(true) }),
      includeDomains: domains,
      excludeDomains: domains,
      startPublishedDate: z.iso.datetime().optional(),
      userLocation: z.string().length(2).optional(),
    }),
    results: (pages) => ({
      results: pages.map(({ title, url, text }) => ({ id: url, title, url, highlights: [text] })),
    }),
    invalid: (field) => [400, { error: `Invalid ${field}` }],
    wrongKey: [401, { error: 'Invalid API key' }],
    throttled: [429, { error: 'Rate limit exceeded' }],
  },
  serper: {
    route: 'POST /search',
    keyOf: ({ headers }) => headers['x-api-key'],
    parameters: z.strictObject({
      q: z.string(),
      num: between(1, 100),
      tbs: z.enum(['qdr:d', 'qdr:w', 'qdr:m', 'qdr:y']).optional(),
      gl: z.string().lowercase().length(2).optional(),
      hl: z.string().lowercase().optional(),
    }),
    results: (pages) => ({
      organic: pages.map(({ title, url, text }) => ({ title, link: url, snippet: text })),
    }),
    invalid: (field) => [400, { message: `Invalid ${field}`, statusCode: 400 }],
    wrongKey: [403, { message: 'Unauthorized.', statusCode: 403 }],
    throttled: [429, { message: 'Too many requests', statusCode: 429 }],
  },
  wikipedia: {
    route: 'GET /w/rest.php/v1/search/page',
    parameters: z.strictObject({ q: z.string(), limit: between(1, 100) }),
    results: (pages) => ({
      pages: pages.map(({ title, text }) => ({
        key: title.replaceAll(' ', '_'),
        title,
        excerpt: text,
      })),
    }),
    invalid: () => [400, { errorKey: 'parameter-validation-failed' }],
    throttled: [429, 'Too many requests', { 'retry-after': '60' }],
  },
} satisfies Record<string, Contract>;
