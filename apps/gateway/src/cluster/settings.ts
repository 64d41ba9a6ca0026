import * as z from 'zod';

const cluster = z.strictObject({
  name: z
    .string()
    .regex(/^[\w.-]{1,64}$/, { error: 'expected up to 64 letters, digits and _ . -' })
    .default('plugdeck')
    .describe('Keeps apart deployments that use one Redis.'),
  address: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe('Where the other replicas reach this one. Default: its own IP address and port.'),
  secret: z
    .string()
    .min(32)
    .optional()
    .describe('Signs request state and addresses. Default: a random one, kept in Redis.'),
});

/** The `redis` and `cluster` keys of the config. */
export const clusterShape = {
  redis: z
    .url({ protocol: /^rediss?$/, error: 'expected a URL such as redis://127.0.0.1:6379' })
    .optional()
    .describe('Makes this gateway one of several replicas behind one HTTP endpoint.'),
  cluster: cluster.prefault({}),
};

/** How replicas find and trust each other. */
export type ClusterSettings = z.output<typeof cluster>;
