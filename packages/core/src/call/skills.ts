import { ProtocolError, ProtocolErrorCode, type Resource } from '@modelcontextprotocol/server';
import { mayUse } from '../catalog/catalog.ts';
import type { Entry } from '../catalog/entry.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { Call, Caller } from '../plugin/call.ts';
import type { SkillManifest } from '../plugin/skill.ts';
import { disclose } from './failure.ts';
import type { RequestContext } from './request-context.ts';
import { RunningCall } from './running-call.ts';

const notServed = (what: string, uri: string) =>
  new ProtocolError(ProtocolErrorCode.InvalidParams, `No ${what} is at ${uri.slice(0, 500)}.`);

async function askServer<Answer>(
  kernel: Kernel,
  entry: Entry,
  context: RequestContext,
  ask: (call: Call) => Promise<Answer> | undefined,
) {
  const call = new RunningCall(context);
  try {
    return await call.run(entry.timeoutMs ?? kernel.limits.callSeconds * 1000, () => ask(call));
  } catch (error) {
    throw disclose(kernel, entry, error);
  }
}

/** The skills that a caller may use. */
export function listSkills({ catalog }: Kernel, caller: Caller): SkillManifest[] {
  const view = catalog.visibleTo(caller);
  return [...view.resources.values()].flatMap((entry) =>
    entry.manifest && view.lists(entry) ? [entry.manifest] : [],
  );
}

/** One skill as it is now. Other servers are asked, as they may have changed it or not list it. */
export async function getSkill(
  kernel: Kernel,
  uri: string,
  context: RequestContext,
): Promise<SkillManifest> {
  const view = () => kernel.catalog.visibleTo(context.caller);
  const known = view().resources.get(uri);
  const holders = known?.manifest ? [known] : [...view().templates.values()];
  for (const entry of holders) {
    const refresh = entry.relay?.refreshSkill;
    const exists = refresh
      ? await askServer(kernel, entry, context, (call) => refresh(uri, call))
      : entry === known;
    const manifest = exists && view().resources.get(uri)?.manifest;
    if (manifest) return manifest;
  }
  throw notServed('skill', uri);
}

/** What is directly in a folder of a skill. */
export async function readSkillFolder(
  kernel: Kernel,
  uri: string,
  context: RequestContext,
): Promise<Resource[]> {
  for (const entry of kernel.catalog.visibleTo(context.caller).skillsAround(`${uri}/`)) {
    const children =
      entry.folder?.dynamic && entry.folder.has(`${uri}/`)
        ? await askServer(kernel, entry, context, (call) => entry.relay?.readFolder?.(uri, call))
        : entry.folder?.children(uri);
    const allowed = children?.filter((child) => mayUse(context.caller, entry, child.uri)) ?? [];
    if (allowed.length > 0) return allowed;
  }
  throw notServed('folder of a skill', uri);
}
