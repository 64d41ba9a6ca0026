import * as z from 'zod';

/** The keys of the config that keep a model's context small. */
export const contextShape = {
  toolSearch: z
    .boolean()
    .default(false)
    .describe('List search_tools and two call tools in place of every tool.'),
  resultCharacters: z
    .union([z.int().min(1000), z.literal(false)], { error: 'expected at least 1000, or false' })
    .default(40_000)
    .describe('Text in one tool result. read_result serves the rest. false sends all at once.'),
};

/** Those settings, checked. */
export type ContextSettings = z.output<z.ZodObject<typeof contextShape>>;
