import * as z from 'zod';

/** A place, undescribed. */
export const place = z.string().trim().min(1).max(200);

/** The arguments that several tools take. */
export const city = place.describe(
  'Place name in any script, like "Paris, Texas", or "latitude,longitude"',
);
export const unit = z
  .enum(['celsius', 'fahrenheit'])
  .optional()
  .describe("Omit for the user's default");
export const days = z.int().min(1).max(16).default(3).describe('1 to 16 from today, default 3');
