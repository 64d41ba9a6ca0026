import type { Schema, ToolDefinition } from '@plugdeck/core';

/**
 * Returns `definition` as it is. TypeScript infers `execute`'s arguments from `parameters` only in a
 * call's own argument, not in what a callback such as `perSource`'s returns.
 */
export const tool = <Parameters extends Schema>(
  definition: ToolDefinition<Parameters>,
): ToolDefinition<Parameters> => definition;
