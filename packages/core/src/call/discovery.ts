import type { CompleteRequestParams, CompleteResult, Resource } from '@modelcontextprotocol/server';
import { mayUse } from '../catalog/catalog.ts';
import type { ResourceEntry } from '../catalog/entry.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { completable } from './completable.ts';
import type { RequestContext } from './request-context.ts';
import { disclose, notFound } from './failure.ts';
import { RunningCall } from './running-call.ts';

// A person is waiting on a picker, or a client on its start-up.
const DEADLINE_MS = 5000;
// The protocol's limit.
const MOST_VALUES = 100;

/** The members that the caller's templates list. A template that fails does not lose the others. */
export async function listMembers(kernel: Kernel, context: RequestContext): Promise<Resource[]> {
  const membersOf = async (entry: ResourceEntry) => {
    const call = new RunningCall(context);
    try {
      const members = await call.run(DEADLINE_MS, () => entry.list?.(call) ?? []);
      return members.filter(({ uri }) => mayUse(context.caller, entry, uri));
    } catch (error) {
      kernel.logFor(entry.plugin).warn(`Listing ${entry.name} failed`, { error });
      return [];
    }
  };
  const { templates } = kernel.catalog.visibleTo(context.caller);
  return (await Promise.all([...templates.values()].map(membersOf))).flat();
}

/** Suggests values for a prompt's argument or a template's variable. */
export async function complete(
  kernel: Kernel,
  params: CompleteRequestParams,
  context: RequestContext,
): Promise<CompleteResult> {
  await kernel.registry.filledFor(context.caller);
  const { ref, argument } = params;
  const { prompts, templates, resources } = kernel.catalog.visibleTo(context.caller);
  const [kind, target, entry] =
    ref.type === 'ref/prompt'
      ? (['prompt', ref.name, prompts.get(ref.name)] as const)
      : (['resource', ref.uri, templates.get(ref.uri) ?? resources.get(ref.uri)] as const);
  if (!entry) throw notFound(kernel, context.caller, kind, target);

  const completer = Object.entries(entry.complete ?? {}).find(
    ([key]) => key === argument.name,
  )?.[1];
  const call = new RunningCall(context);
  try {
    const others = params.context?.arguments ?? {};
    const relayed = await call.run(DEADLINE_MS, () => entry.relay?.complete?.(params, call));
    const suggest = () => completer?.(argument.value, others, call) ?? [];
    const all = relayed?.completion.values ?? (await call.run(DEADLINE_MS, suggest));
    const values = completable(context.caller, entry, argument.name, others, all);
    if (relayed && values.length === all.length) return relayed;
    const total = values.length;
    return {
      completion: { values: values.slice(0, MOST_VALUES), total, hasMore: total > MOST_VALUES },
    };
  } catch (error) {
    throw disclose(kernel, entry, error);
  }
}
