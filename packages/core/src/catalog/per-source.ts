import type { Caller } from '../plugin/call.ts';
import type { PerSource } from '../plugin/sources.ts';
import { isRecord } from '../validation/json-schema.ts';
import type { Entry, Owner } from './entry.ts';

const isPerSource = <Definition>(
  given: Definition | PerSource<Definition>,
): given is PerSource<Definition> => isRecord(given) && typeof given.define === 'function';

/** Compiles a definition. One made by `perSource` gets a variant for each set of allowed sources. */
export function compileVariants<Definition>(
  compile: (definition: Definition, owner: Owner) => Entry,
  given: Definition | PerSource<Definition>,
  owner: Owner,
): Entry {
  if (!isPerSource(given)) return compile(given, owner);
  const { sources } = given;
  const whole = compile(
    given.define(() => true),
    owner,
  );
  const variants = new Map<string, Entry>();

  const variantFor = ({ sees }: Caller): Entry => {
    if (!sees) return whole;
    const allowed = sources.filter((source) => sees({ ...whole, source }));
    return variants.getOrInsertComputed(JSON.stringify(allowed.map(({ name }) => name)), () => {
      const definition = given.define((source) => allowed.includes(source));
      return { ...compile(definition, owner), sources: allowed };
    });
  };

  return {
    ...whole,
    sources,
    variantFor,
    run: (args, call, target) => variantFor(call.caller).run(args, call, target),
  };
}
