import { messageOf } from '@plugdeck/core';
import { type Request, type Secrets, StartupError, Unanswered, invoke } from '@plugdeck/core/host';
import { readable } from './readable.ts';
import { type RequestFlags, atTerminal, print, tell } from './terminal.ts';

// Values stay strings. The pipeline reads them as the types that the schema asks for.
function parseArguments(words: string[]) {
  const args = new Map<string, string>();
  for (const word of words) {
    const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
    if (!name)
      throw new StartupError(`"${word}" is not name=value. Quote a value that has spaces.`);
    if (args.has(name))
      throw new StartupError(`"${name}" is given twice. Write a list as ${name}='["a","b"]'.`);
    args.set(name, value);
  }
  return Object.fromEntries(args);
}

/** Runs `call`, `read` or `prompt` through the same pipeline as a client's request. */
export function requestCommand(
  kind: Request['kind'],
  target: string,
  words: string[],
  flags: RequestFlags,
  secrets: Secrets,
): Promise<void> {
  const args = parseArguments(words);
  return atTerminal(
    flags,
    secrets,
    async (kernel, context) => {
      try {
        const result = await invoke(kernel, { kind, target, args }, context);
        if (result instanceof Unanswered) {
          throw new StartupError(`${target} asks a question, which needs an MCP client to answer.`);
        }
        if (result.isError) process.exitCode = 1;
        if (flags.json) print(JSON.stringify(result, null, 2));
        else (result.isError ? tell : print)(readable(result));
      } catch (error) {
        process.exitCode = 1;
        if (flags.json) print(JSON.stringify({ error: { message: messageOf(error) } }, null, 2));
        else tell(messageOf(error));
      }
    },
    { kind, target },
  );
}
