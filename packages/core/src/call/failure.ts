import { randomBytes } from 'node:crypto';
import {
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
} from '@modelcontextprotocol/server';
import { InvalidArguments } from '../catalog/entry.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { Caller, EntryInfo } from '../plugin/call.ts';
import { didYouMean } from '../plugin/nearest.ts';
import { isToolError } from '../plugin/tool-error.ts';
import { isFor } from '../views/apps.ts';

/** The one answer for an entry that does not exist and for one that the caller may not see. */
export function notFound(kernel: Kernel, caller: Caller, kind: EntryInfo['kind'], target: string) {
  if (kind === 'resource') return new ResourceNotFoundError(target);
  const { tools, prompts } = kernel.catalog.visibleTo(caller);
  const known = [...(kind === 'tool' ? tools : prompts).values()];
  const names = known.filter(({ listed }) => isFor('model', listed)).map(({ name }) => name);
  const hint = didYouMean(target, names);
  const message = `Unknown ${kind} "${target.slice(0, 200)}".${hint}`;
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}

/** What the caller may learn of an error. Only a `ToolError`'s own words get out. */
export function disclose(kernel: Kernel, entry: EntryInfo, error: unknown): ProtocolError {
  if (error instanceof ProtocolError) return error;
  const { InvalidParams, InternalError } = ProtocolErrorCode;
  if (isToolError(error)) {
    const code = error instanceof InvalidArguments ? InvalidParams : InternalError;
    return new ProtocolError(code, kernel.secrets.redact(error.message));
  }
  const id = randomBytes(4).toString('hex');
  kernel.logFor(entry.plugin).error(`${entry.name} failed`, { id, error });
  const message = `${entry.name} failed unexpectedly. The server's log has the cause under id ${id}.`;
  return new ProtocolError(InternalError, message);
}
