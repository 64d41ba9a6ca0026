import { createHmac, timingSafeEqual } from 'node:crypto';
import * as z from 'zod';

const entry = z.object({
  kind: z.enum(['tool', 'resource', 'prompt']),
  name: z.string(),
  plugin: z.string(),
  effect: z.enum(['read', 'write', 'destroy']),
  uriTemplate: z.string().optional(),
  relayed: z.boolean().optional(),
  scope: z.string().optional(),
});

// Replicas of two releases run side by side during an upgrade. Each skips what it cannot read.
const message = z.object({
  version: z.literal(1),
  owner: z.string(),
  here: z
    .object({
      address: z.url({ protocol: /^https?$/ }),
      stage: z.enum(['ready', 'draining', 'gone']),
      subscriptions: z.array(z.string()),
    })
    .optional(),
  entries: z.array(entry).optional(),
  updated: z.string().optional(),
  /** A task that an operator has cancelled. */
  dismissed: z.string().optional(),
  /** A replica that seemed lost, and of whose sessions the sender has taken one over. */
  displaced: z.string().optional(),
});

/** What one replica tells the others: where it is, or what has changed. */
export type Message = Omit<z.output<typeof message>, 'version'>;

/** A replica, as it last described itself. */
export type Presence = NonNullable<Message['here']>;

/** A key for one purpose, or a signature, from the replicas' secret. */
export const derive = (secret: string, text: string) =>
  createHmac('sha256', secret).update(text).digest('hex');

/** A message as signed text, with no field that the format does not name. */
export function seal(secret: string, content: Message): string {
  const json = JSON.stringify(message.parse({ version: 1, ...content }));
  return derive(secret, json) + json;
}

/** The message in a text, if a holder of the secret wrote it. */
export function unseal(secret: string, text: string): Message | undefined {
  const json = text.slice(64);
  const [sent, right] = [Buffer.from(text.slice(0, 64)), Buffer.from(derive(secret, json))];
  if (sent.length !== right.length || !timingSafeEqual(sent, right)) return undefined;
  return message.safeParse(JSON.parse(json)).data;
}
