import { ToolError } from '../plugin/tool-error.ts';

/** A mistake in the set-up. Its message names the plugin or key, and the fix; it needs no stack. */
export class StartupError extends ToolError {
  override name = 'StartupError';
}
