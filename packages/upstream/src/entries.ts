import {
  type CompleteRequestParams,
  type CompleteResult,
  type Prompt,
  ProtocolError,
  ProtocolErrorCode,
  type Resource,
  ResourceNotFoundError,
  type ResourceTemplateType,
  type Tool,
  isSpecType,
} from '@modelcontextprotocol/server';
import {
  type Call,
  type Effect,
  type RelayDefinition,
  type Result,
  ToolError,
} from '@plugdeck/core';
import {
  type Kernel,
  appOnly,
  isRecord,
  headerParameters,
  mirroredHeaders,
} from '@plugdeck/core/host';
import { filterOf } from './filter.ts';
import { LinkedResources } from './linked-resources.ts';
import { isViewUri, withPrefix, withoutPrefix } from './names.ts';
import { type RelayedRequest, relay } from './relay.ts';
import { Skills } from './skills.ts';
import { spanningMatcher } from './templates.ts';
import type { Upstream } from './upstream.ts';
import { type Fields, MAY_HAVE_RUN } from './transport/transport.ts';
import { Views } from './views.ts';

const NO_VALUES: CompleteResult = { completion: { values: [] } };

function effectOf({ annotations }: Tool, trusted = false): Effect {
  if (trusted && annotations?.readOnlyHint) return 'read';
  return trusted && annotations?.destructiveHint === false ? 'write' : 'destroy';
}

const isPlainText = (block: unknown) =>
  isRecord(block) && block.type === 'text' && typeof block.text === 'string';

/** Turns what one server lists into entries that relay to it. */
export class Entries {
  readonly filter;
  readonly views: Views;
  readonly skills: Skills;
  readonly #links: LinkedResources;
  readonly #timeoutMs?: number;
  readonly upstream: Upstream;
  private readonly kernel: Kernel;

  constructor(upstream: Upstream, kernel: Kernel) {
    this.upstream = upstream;
    this.kernel = kernel;
    const { name, settings } = upstream;
    this.filter = filterOf(name, settings);
    this.views = new Views(name);
    this.#timeoutMs = settings.timeoutSeconds && settings.timeoutSeconds * 1000;
    this.skills = new Skills(upstream, this.#send.bind(this), this.#timeoutMs);
    this.#links = new LinkedResources(name, kernel, this.skills, upstream.tenant?.scope);
  }

  tool(tool: Tool, name: string): RelayDefinition & { tool: Tool } {
    const mirrored = headerParameters(tool.inputSchema);
    // The gateway starts such a task itself. A client that saw `execution` would refuse a plain call.
    const { execution, ...listed } = tool;
    const ttl = Math.ceil(this.kernel.limits.taskSeconds * 1000);
    const task = execution?.taskSupport === 'required' ? { ttl } : undefined;
    return {
      tool: this.views.pointed({ ...listed, name }),
      effect: effectOf(tool, this.upstream.settings.trustAnnotations),
      timeoutMs: this.#timeoutMs,
      forward: async (args, call) => {
        const params = { name: tool.name, arguments: args, task };
        const headers =
          mirrored.paths.size > 0
            ? mirroredHeaders({ method: 'tools/call', params }, mirrored)
            : undefined;
        const sent = await this.#send({ method: 'tools/call', params, headers }, call);
        const result: Fields = this.views.pointed(sent);
        const content = (result.content ??= []);
        if (Array.isArray(content) && content.every(isPlainText))
          return this.#checked(result, true);
        const checked = this.#checked(result, isSpecType.CallToolResult(result));
        this.#links.follow(content);
        return checked;
      },
    };
  }

  /** A tool under its server's own name, by which views call it. The model does not see it. */
  alias(tool: Tool, aliasOf: string): RelayDefinition {
    const relayed = this.tool(tool, aliasOf);
    return { ...relayed, tool: appOnly({ ...relayed.tool, name: tool.name }), aliasOf };
  }

  prompt(prompt: Prompt, name: string): RelayDefinition {
    return {
      prompt: { ...prompt, name },
      timeoutMs: this.#timeoutMs,
      complete: this.#completer({ type: 'ref/prompt', name: prompt.name }),
      forward: async (args, call) => {
        const params = { name: prompt.name, arguments: args };
        const result = await this.#send({ method: 'prompts/get', params }, call);
        if (!isSpecType.GetPromptResult(result)) return this.#checked(result, false);
        this.#links.follow(result.messages.map(({ content }) => content));
        return this.#checked(result, true);
      },
    };
  }

  /** `prefix` goes before the server's own URI. No list shows a `hidden` one. */
  resource(listed: Resource, prefix: string, hidden = false): RelayDefinition {
    const resource = { ...listed, uri: withPrefix(prefix, listed.uri) };
    return { resource, hidden, ...this.#reader(() => prefix) };
  }

  template(template: ResourceTemplateType, prefix: string): RelayDefinition {
    const spans = spanningMatcher(template, () => this.upstream.lists.inventory.resourceTemplates);
    return {
      template: { ...template, uriTemplate: withPrefix(prefix, template.uriTemplate) },
      complete: this.#completer({ type: 'ref/resource', uri: template.uriTemplate }),
      fallback: (uri) => spans(withoutPrefix(prefix, uri) ?? ''),
      ...this.#reader(() => prefix),
    };
  }

  /** The resources that its results have pointed to, and that no list shows. */
  linked(): RelayDefinition {
    const links = this.#links;
    const unlisted = { name: `${links.prefix}{link}`, has: (uri: string) => links.has(uri) };
    return {
      unlisted,
      refreshSkill: async (uri, call) => Boolean(await this.skills.refresh(uri, call)),
      ...this.#reader((uri) => (withoutPrefix(links.prefix, uri) ? links.prefix : '')),
    };
  }

  #reader(prefixOf: (uri: string) => string) {
    const own = (uri: string) => {
      // A template such as `{+uri}` must not answer for another server's view.
      const theirs = withoutPrefix(isViewUri(uri) ? this.#links.prefix : prefixOf(uri), uri);
      if (theirs === undefined || !this.filter.hasUri(theirs)) throw new ResourceNotFoundError(uri);
      // A skill's files go only through its own entry, which profiles and the lock govern.
      if (this.skills.covers(theirs)) throw new ResourceNotFoundError(uri);
      return theirs;
    };
    return {
      timeoutMs: this.#timeoutMs,
      watch: (uri: string, changed: () => void) => this.upstream.watch(own(uri), changed),
      forward: async (_variables: Fields, call: Call, uri: string) => {
        const params = { uri: own(uri) };
        const result = await this.#send({ method: 'resources/read', params }, call);
        if (!isSpecType.ReadResourceResult(result)) return this.#checked(result, false);
        const parts = isViewUri(uri)
          ? this.views.served(params.uri, result.contents)
          : result.contents;
        const contents = parts.map((part) => ({
          ...part,
          uri: withPrefix(prefixOf(uri), part.uri),
        }));
        return this.#checked({ ...result, contents, cacheScope: 'private' }, true);
      },
    };
  }

  #completer(ref: CompleteRequestParams['ref']) {
    return async ({ argument, context }: CompleteRequestParams, call: Call) => {
      try {
        const params = { ref, argument, context };
        const result = await this.#send({ method: 'completion/complete', params }, call);
        return isSpecType.CompleteResult(result) ? (result as CompleteResult) : NO_VALUES;
      } catch (error) {
        // The gateway declares completions, whether or not this server does.
        if (error instanceof ProtocolError && error.code === ProtocolErrorCode.MethodNotFound)
          return NO_VALUES;
        throw error;
      }
    };
  }

  #send(request: RelayedRequest, call: Call) {
    return relay(this.upstream, request, call, this.kernel.secrets);
  }

  #checked(result: object, valid: boolean): Result {
    if (!valid)
      throw new ToolError(
        `The server "${this.upstream.name}" sent a result that is not valid MCP. ${MAY_HAVE_RUN}`,
      );
    return result as Result;
  }
}
