import * as z from 'zod';

/** The same adding tools for every server: `add_0`, `add_1`, and so on. */
export const tools = Array.from({ length: Number(process.env.TOOLS ?? 20) }, (_, index) => ({
  name: `add_${index}`,
  description: 'Add two numbers.',
  schema: z.object({ a: z.number(), b: z.number() }),
}));

export const add = ({ a, b }) => ({ content: [{ type: 'text', text: String(a + b) }] });

/** Whether to serve HTTP, and where. Without a port, stdio. */
export const port = process.env.PORT && Number(process.env.PORT);
