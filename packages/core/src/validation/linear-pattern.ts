import { Script, createContext } from 'node:vm';
import { RE2JS } from 're2js';
import { ToolError } from '../plugin/tool-error.ts';

const BACKTRACKING_MS = 80;

const TEST = new Script('expression.test(text)');

/** For lookarounds and backreferences, which only a backtracking engine has. */
function withDeadline(expression: RegExp) {
  const context = createContext({ expression, text: '' });
  return {
    test(text: string): boolean {
      try {
        return TEST.runInContext(Object.assign(context, { text }), { timeout: BACKTRACKING_MS });
      } catch {
        throw new ToolError(`A value took too long to match ${expression}. Send a shorter one.`);
      }
    },
  };
}

/** Compiles a JSON Schema `pattern` so that no text can make it backtrack for long. */
export function compilePattern(pattern: string): { test(text: string): boolean } {
  const expression = new RegExp(pattern, 'u');
  try {
    return RE2JS.compile(RE2JS.translateRegExp(expression));
  } catch {
    return withDeadline(expression);
  }
}
