// What is stored for sessions. tests/fixtures/stored has a sample of each format.
import * as z from 'zod';
import { stateSchema } from './state.ts';

/** By session id. */
export const SESSION_FORMAT = {
  kind: 'sessions',
  version: 1,
  schema: z.object({
    /** The process that serves it, or did last. */
    process: z.string(),
    /** Absent if it has ended. `opened` is in milliseconds since 1970. */
    session: z
      .object({ owner: z.string(), rights: z.string(), opened: z.number(), ...stateSchema.shape })
      .optional(),
  }),
};

/** By caller and rights: those of its sessions that were opened until then have ended. */
export const REVOCATION_FORMAT = {
  kind: 'revocations',
  version: 1,
  schema: z.object({ at: z.number() }),
};

/** By session and stream: the answers, each as JSON, that a stopping process could not deliver. */
export const ANSWERS_FORMAT = {
  kind: 'answers',
  version: 1,
  schema: z.object({ answers: z.array(z.string()) }),
};
