import { unescape } from 'node:querystring';
import { type SkillManifest, skillRoot } from '@plugdeck/core/host';
import * as z from 'zod';

const characters = (most: number) =>
  z
    .string()
    .refine((text) => text !== '' && Array.from(text.slice(0, most * 2 + 1)).length <= most);

const manifestSchema = z.object({
  uri: z.string().regex(/^[a-z][a-z\d+.-]*:\/\/.+\/SKILL\.md$/),
  frontmatter: z.object({
    name: z
      .string()
      .max(64)
      .regex(/^[a-z\d]+(?:-[a-z\d]+)*$/),
    description: characters(1024),
    compatibility: characters(500).optional(),
    metadata: z.record(z.string(), z.string()).optional(),
  }),
  resources: z.union([
    z.literal('dynamic'),
    z.array(
      z.object({
        uri: z.string(),
        digest: z.string().regex(/^sha256:[\da-f]{64}$/),
        size: z.int().min(0),
      }),
    ),
  ]),
  _meta: z.looseObject({}).optional(),
});

const isPlain = (uri: string) =>
  URL.canParse(uri) &&
  !/[?#]/.test(uri) &&
  !/\/\.\.?\/|\/\.{0,2}$|[^:/]\/\/|[\0\t\r\n]/.test(unescape(uri));

/** Whether a skill keeps to the format. Clients refuse a whole list for one that does not. */
export function isSkill(value: unknown): value is SkillManifest {
  const skill = manifestSchema.safeParse(value).data;
  if (!skill) return false;
  const root = skillRoot(skill.uri);
  const uris = skill.resources === 'dynamic' ? [skill.uri] : skill.resources.map(({ uri }) => uri);
  return (
    root.endsWith(`/${skill.frontmatter.name}/`) &&
    uris.includes(skill.uri) &&
    uris.every((uri) => uri.startsWith(root) && isPlain(uri)) &&
    new Set(uris.map((uri) => unescape(uri))).size === uris.length
  );
}
