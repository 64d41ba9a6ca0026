import {
  type ReadResourceResult,
  ResourceNotFoundError,
  isSpecType,
} from '@modelcontextprotocol/server';
import { StartupError } from '../kernel/startup-error.ts';
import { base64, isContent } from '../plugin/content.ts';
import type {
  ResourceAnswer,
  ResourceDefinition,
  ResourceTemplate,
  StaticResource,
} from '../plugin/entries.ts';
import { DESCRIBED, type Fields, checkDefinition } from './definition.ts';
import type { Owner, ResourceEntry } from './entry.ts';
import { assertJson, toJson } from './json-value.ts';
import { matcher } from './uri-template.ts';

const FIELDS: Fields<StaticResource & ResourceTemplate> = {
  ...DESCRIBED,
  uri: 'string',
  uriTemplate: 'string',
  mimeType: 'string',
  annotations: 'object',
  size: 'number',
  cacheMs: 'number',
  load: 'function',
  list: 'function',
  complete: 'object',
  watch: 'function',
};

function addressOf(resource: ResourceDefinition) {
  const address = 'uriTemplate' in resource ? resource.uriTemplate : resource.uri;
  const mistake = (what: string) => new StartupError(`Resource "${resource.name}" ${what}.`);
  if (!/^(?:[a-z][a-z\d+.-]*:|\{)/i.test(address ?? '')) {
    throw mistake('needs a uri or uriTemplate with a scheme, such as my-notes://all');
  }
  if ('uri' in resource && address.includes('{')) {
    throw mistake('has a {variable}, so give it a uriTemplate and no uri');
  }
  return address;
}

function shape(answer: ResourceAnswer, uri: string, type?: string): ReadResourceResult {
  if (typeof answer === 'string') {
    return { contents: [{ uri, mimeType: type ?? 'text/plain', text: answer }] };
  }
  if (answer instanceof Uint8Array) {
    const mimeType = type ?? 'application/octet-stream';
    return { contents: [{ uri, mimeType, blob: base64(answer) }] };
  }
  if (isContent(answer)) throw new TypeError('load returns the text or bytes, with no helper.');
  if (!isSpecType.ReadResourceResult(answer)) {
    return { contents: [{ uri, mimeType: type ?? 'application/json', text: toJson(answer) }] };
  }
  assertJson(answer);
  return answer;
}

/** Compiles a resource or a template. A prefix does not change a URI. */
export function compileResource(resource: ResourceDefinition, owner: Owner): ResourceEntry {
  checkDefinition('Resource', resource, FIELDS, 'load');
  const { name, title, description, mimeType, annotations, icons, _meta, cacheMs } = resource;
  const address = addressOf(resource);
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
