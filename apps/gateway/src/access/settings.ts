import { isLoopback } from '@plugdeck/core/host';
import * as z from 'zod';

/** What a key or a profile may be called. */
export const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.@-]{0,63}$/u;

const name = z.string().regex(NAME, { error: 'expected up to 64 letters, digits and _ . @ -' });
const patterns = z.array(z.string().trim().min(1).max(1000)).max(1000);
const scope = z.string().regex(/^[!#-[\]-~]+$/, { error: 'expected one scope, without spaces' });

const profile = z.strictObject({
  allow: patterns
    .default(['*'])
    .describe('Names, URIs or plugin:NAME that may be used. * stands for any text.'),
  deny: patterns.default([]).describe('The same, for what may not be used. It beats allow.'),
  readOnly: z.boolean().default(false).describe('Hide every tool that may change something.'),
  admin: z.boolean().default(false).describe("May see /metrics, status and others' activity."),
  rateLimit: z
    .strictObject({
      calls: z.int().positive(),
      seconds: z.number().min(0.001).max(2_678_400).default(60),
    })
    .optional()
    .describe('Calls that each caller may start in a window of this many seconds.'),
  concurrentCalls: z.int().positive().default(100).describe('Calls of one caller at once.'),
});

const key = z.strictObject({
  sha256: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[\da-f]{64}$/, { error: 'expected the 64 hex digits of the SHA-256 of the key' }),
  profile: name,
  expires: z
    .union([z.iso.datetime({ offset: true }), z.iso.date()], {
      error: 'expected a date, such as 2030-01-31 or 2030-01-31T12:00:00Z',
    })
    .optional()
    .describe('When the key stops working. A date means its start, in UTC.'),
  vars: z
    .record(z.string().regex(/^\w+$/, { error: 'expected letters, digits and _' }), z.string())
    .optional()
    .describe("This caller's own values, for ${caller.vars.NAME} in headers and env."),
});

const grant = z
  .strictObject({
    scope: scope.optional().describe('A scope that the token must have.'),
    claim: z.string().min(1).optional().describe('A claim, such as groups or realm_access.roles.'),
    value: z
      .union([z.string(), z.number(), z.boolean()])
      .optional()
      .describe('What that claim must be or contain.'),
    profile: name,
  })
  .refine(({ claim, value }) => (claim === undefined) === (value === undefined), {
    error: 'claim and value go together',
  });

const webAddress = z.url({ protocol: /^https?$/ });

const oauth = z.strictObject({
  issuer: webAddress
    .refine((url) => url.startsWith('https:') || isLoopback(URL.parse(url)?.hostname ?? ''), {
      error: 'expected an https address',
    })
    .describe('The authorization server, exactly as its tokens name it in iss.'),
  audience: z.string().min(1).describe("What tokens must name in aud: this server's /mcp URL."),
  jwksUrl: webAddress.optional().describe("The signing keys. Default: from the issuer's metadata."),
  grants: z
    .array(grant)
    .optional()
    .describe('The first that fits gives a token its profile. Default: scope plugdeck:PROFILE.'),
  scopes: z.array(scope).optional().describe('The scopes that clients are told to ask for.'),
});

/** The `auth` and `profiles` keys of the config. */
export const accessShape = {
  auth: z
    .strictObject({
      keys: z.record(name, key).default({}).describe('API keys by name. See: plugdeck keys'),
      oauth: oauth.optional().describe('Accept access tokens from an OAuth 2.1 provider.'),
    })
    .optional()
    .describe('Who may call over HTTP. With this key present, everyone else is refused.'),
  profiles: z.record(name, profile).default({}).describe('What callers may use, by profile.'),
};

/** Who may call, and what each may use. */
export type AccessSettings = z.output<z.ZodObject<typeof accessShape>> & {
  mcpServers?: Record<string, { personal?: boolean; prefix?: string }>;
};
/** One profile. */
export type ProfileSettings = z.output<typeof profile>;
/** The OAuth provider. */
export type OAuthSettings = z.output<typeof oauth>;
/** One way for a token to get a profile. */
export type Grant = z.output<typeof grant>;
