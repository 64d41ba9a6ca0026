import {
  type ReadResourceResult,
  ResourceNotFoundError,
  UriTemplate,
  isSpecType,
} from '@modelcontextprotocol/server';
import { StartupError } from '../kernel/startup-error.js';
import { base64 } from '../plugin/content.js';
import type { ResourceAnswer, ResourceDefinition } from '../plugin/entries.js';
import type { Owner, ResourceEntry } from './entry.js';
import { assertJson, toJson } from './json-value.js';

// Matching a template takes more than linear time.
const LONGEST_URI = 4096;

function shape(answer: ResourceAnswer, uri: string, type?: string): ReadResourceResult {
  if (typeof answer === 'string') {
    return { contents: [{ uri, mimeType: type ?? 'text/plain', text: answer }] };
  }
  if (answer instanceof Uint8Array) {
    const mimeType = type ?? 'application/octet-stream';
    return { contents: [{ uri, mimeType, blob: base64(answer) }] };
  }
  if (!isSpecType.ReadResourceResult(answer)) {
    return { contents: [{ uri, mimeType: type ?? 'application/json', text: toJson(answer) }] };
  }
  assertJson(answer);
  return answer;
}

/** A function that finds a template's variables in a URI. It throws on a broken template. */
export function matcher(uriTemplate: string): NonNullable<ResourceEntry['match']> {
  const template = new UriTemplate(uriTemplate);
  return (uri) => {
    try {
      // People type commas, as in "Paris, Texas", which a plain variable would not match.
      const variables =
        uri.length <= LONGEST_URI &&
        (template.match(uri) ?? template.match(uri.replaceAll(',', '%2C')));
      if (!variables) return undefined;
      return Object.fromEntries(
        Object.entries(variables).map(([key, value]) => [key, decodeURIComponent(String(value))]),
      );
    } catch {
      return undefined; // Broken percent-encoding names nothing.
    }
  };
}

/** Compiles a resource or a template. A prefix does not change a URI. */
export function compileResource(resource: ResourceDefinition, owner: Owner): ResourceEntry {
  const { name, title, description, mimeType, annotations, icons, _meta, cacheMs } = resource;
  const address = 'uriTemplate' in resource ? resource.uriTemplate : resource.uri;
  if (typeof address !== 'string' || typeof resource.load !== 'function' || !name) {
    throw new StartupError(`Resource "${name}" needs a name, a uri or uriTemplate, and load.`);
  }
  const described = { name, title, description, mimeType, annotations, icons, _meta };
  return {
    kind: 'resource',
    name: address,
    owner,
    plugin: owner.plugin,
    effect: 'read',
    timeoutMs: resource.timeoutMs,
    watch: resource.watch?.bind(resource),
    ...('uriTemplate' in resource
      ? {
          uriTemplate: address,
          listed: { uriTemplate: address, ...described },
          match: matcher(address),
          list: resource.list?.bind(resource),
          complete: resource.complete,
        }
      : { listed: { uri: address, ...described, size: resource.size } }),
    async run(variables, call, uri) {
      const answer = await resource.load(variables as Record<string, string>, call, uri);
      if (answer === undefined) throw new ResourceNotFoundError(uri);
      return { ttlMs: cacheMs, ...shape(answer, uri, mimeType), cacheScope: 'private' };
    },
  };
}
