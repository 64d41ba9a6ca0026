import type { RelayDefinition } from '../plugin/entries.ts';
import { viewOf } from '../views/apps.ts';
import type { Entry, Owner } from './entry.ts';
import { headerParameters } from './header-parameters.ts';
import { SkillFolder } from './skill-folder.ts';
import { matcher } from './uri-template.ts';

/** Compiles another server's entry, which needs no validator and no shaping. */
export function compileRelay(relay: RelayDefinition, owner: Owner): Entry {
  const shared = {
    owner,
    relay,
    relayed: true,
    scope: relay.scope,
    actsAs: relay.actsAs,
    plugin: owner.plugin,
    effect: 'read',
    timeoutMs: relay.timeoutMs,
    run: relay.forward.bind(relay),
  } as const;
  if ('tool' in relay) {
    const { tool: listed, effect, aliasOf } = relay;
    return {
      ...shared,
      kind: 'tool',
      name: listed.name,
      listed,
      effect,
      headerParameters: headerParameters(listed.inputSchema),
      viewUri: viewOf(listed),
      aliasOf,
      redirect: aliasOf ? (args) => ({ name: aliasOf, args }) : undefined,
    };
  }
  if ('prompt' in relay) {
    const { prompt: listed, gives: skill } = relay;
    return { ...shared, kind: 'prompt', name: listed.name, listed, skill };
  }
  const resource = { ...shared, kind: 'resource', watch: relay.watch } as const;
  if ('resource' in relay)
    return { ...resource, name: relay.resource.uri, listed: relay.resource, hidden: relay.hidden };
  if ('skill' in relay) {
    const { skill: manifest, hidden, formerUris } = relay;
    const { uri, frontmatter, resources } = manifest;
    const folder = new SkillFolder(uri, resources);
    const { name, description } = frontmatter;
    const size = folder.file(uri)?.size;
    const listed = { uri, name, description, mimeType: 'text/markdown', size };
    const skill = { uri, uris: [uri, ...folder.uris, ...formerUris] };
    return { ...resource, name: uri, listed, hidden, skill, folder, manifest };
  }
  if ('template' in relay) {
    const { uriTemplate } = relay.template;
    const match = matcher(uriTemplate);
    return { ...resource, name: uriTemplate, uriTemplate, listed: relay.template, match };
  }
  const { name } = relay.unlisted;
  const match = (uri: string) => (relay.unlisted.has(uri) ? {} : undefined);
  const listed = { name, uriTemplate: name };
  return { ...resource, name, uriTemplate: name, listed, match, hidden: true };
}
