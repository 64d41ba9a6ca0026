import type {
  CallToolResult,
  CompleteRequestParams,
  CompleteResult,
  ContentBlock,
  GetPromptResult,
  Prompt,
  PromptArgument,
  ReadResourceResult,
  Resource,
  ResourceTemplateType,
  Tool,
} from '@modelcontextprotocol/server';
import type { Call, Caller, Effect, EntryInfo } from './call.ts';
import type { Content } from './content.ts';
import type { Accepted, Parsed, Schema, StandardSchema } from './schema.ts';
import type { SkillManifest } from './skill.ts';

type Awaitable<T> = T | Promise<T>;

interface Described extends Pick<Tool, 'title' | 'description' | 'icons' | '_meta'> {
  name: string;
  /** Replaces the server's deadline (`limits.callSeconds`) for this entry. */
  timeoutMs?: number;
}

/** What `execute` may return when the tool declares no `output`. */
export type ToolAnswer = string | number | boolean | null | object | Content | CallToolResult;

type Answer<Output> = Output extends StandardSchema
  ? Accepted<Output> | { content: ContentBlock[]; structuredContent: Accepted<Output> }
  : ToolAnswer;

/** A function that a model can call. */
export interface ToolDefinition<
  Parameters extends Schema = Schema,
  Output extends Schema | undefined = undefined,
> extends Described {
  /** Left out, it counts as `destroy`. */
  effect?: Effect;
  /** Hints for the client, laid over those that `effect` sets. */
  annotations?: Tool['annotations'];
  /** An object schema. Unless it is plain JSON Schema, an argument that it does not name is an error. */
  parameters?: Parameters;
  /** The schema of `structuredContent`. An answer that breaks it is never sent. */
  output?: Output;
  /** Words that people may search for, and that the description lacks. Clients never get them. */
  keywords?: string;
  /** Its text is always Markdown, with outside values escaped, so the console may format it. */
  markdown?: boolean;
  /**
   * A page that shows its result in clients with MCP Apps: HTML, or the URL of a file of it. Its
   * scripts get the global `view`, of type `View`.
   */
  view?: string | URL;
  /**
   * For a tool that passes its arguments on: a number that a double would change reaches `execute`
   * as an `ExactNumber`, also if it came in quotes. Without this, one that would lose digits fails the call.
   */
  exactNumbers?: boolean;
  /**
   * For a tool that only leads to what other tools give. Access rules do not name it: whoever has
   * another tool has this one. Unless its effect is `read`, that other tool must change things.
   */
  auxiliary?: boolean;
  /** While any tool says this, lists hold only auxiliary tools. The others can still be called. */
  replacesList?: boolean;
  /**
   * Turns the call into one of another tool, which takes the whole pipeline in its place, as the same
   * caller. `args` are not yet checked. On `undefined` this tool runs as usual.
   */
  redirect?(
    args: Record<string, unknown>,
    caller: Caller,
  ): { name: string; args: Record<string, unknown> } | undefined;
  execute(args: Parsed<Parameters>, call: Call): Awaitable<Answer<Output>>;
}

/** Suggests values for an argument, given what is typed so far and the other arguments. */
export type Completer = (
  typed: string,
  others: Record<string, string>,
  call: Call,
) => Awaitable<readonly string[]>;

/** What `load` may return: text, bytes, a JSON value or a whole MCP result. */
export type ResourceAnswer = string | Uint8Array | object | ReadResourceResult;

interface ResourceBase extends Described, Pick<Resource, 'mimeType' | 'annotations' | 'size'> {
  /** How long a client may keep what it read. The default is not at all. */
  cacheMs?: number;
  /**
   * `variables` holds the template's values, percent-decoded. `undefined` means that there is no
   * such resource.
   */
  load(
    variables: Record<string, string>,
    call: Call,
    uri: string,
  ): Awaitable<ResourceAnswer | undefined>;
  /** Starts when `uri` gets its first subscriber, and returns the function that stops it. */
  watch?(uri: string, changed: () => void, variables: Record<string, string>): () => void;
}

/** Data at one address. */
export interface StaticResource extends ResourceBase {
  uri: string;
}

/** Data at every address that matches an RFC 6570 template. */
export interface ResourceTemplate extends ResourceBase {
  uriTemplate: string;
  /** The members to show in `resources/list`. Every client's start-up waits for it: be quick. */
  list?(call: Call): Awaitable<readonly Resource[]>;
  /** Completers by template variable. */
  complete?: Record<string, Completer>;
}

/** Data that a client can read. */
export type ResourceDefinition = StaticResource | ResourceTemplate;

/** What `render` may return. Text and content become messages from the user. */
export type PromptAnswer =
  string | Content | readonly (Content | GetPromptResult['messages'][number])[] | GetPromptResult;

/** A message template that a user picks. */
export interface PromptDefinition<Parameters extends Schema = Schema> extends Described {
  /** An object schema. Clients send every argument as a string; numbers and booleans are read. */
  parameters?: Parameters;
  /** The arguments as listed, for a prompt that checks them itself. */
  arguments?: PromptArgument[];
  /** Completers by argument. An enum completes by itself. */
  complete?: Record<string, Completer>;
  render(args: Parsed<Parameters>, call: Call): Awaitable<PromptAnswer>;
}

/** An entry as another server lists it. */
export type Relayed =
  /** With `aliasOf`, its calls are those of that tool, and access rules see that name. */
  | { tool: Tool; effect: Effect; aliasOf?: string }
  /** `gives` is the skill that it stands for, whose access rules it follows. */
  | { prompt: Prompt; gives?: EntryInfo['skill'] }
  /** No list shows a `hidden` one. */
  | { resource: Resource; hidden?: boolean }
  | { template: ResourceTemplateType }
  /** With all its files. Access rules also deny it by `formerUris`, if it had to move. */
  | { skill: SkillManifest; hidden: boolean; formerUris: readonly string[] }
  /** Resources that no list shows. `name` is what access rules see, beside each URI. */
  | { unlisted: { name: string; has(uri: string): boolean } };

/**
 * An entry of another server. It is listed as given, and its arguments and results pass without
 * validation, repair or added annotations. Access rules, middleware and limits apply as to any other.
 */
export type RelayDefinition = Relayed & {
  timeoutMs?: number;
  /** `target` is the name or URI that was asked for. */
  forward(
    args: Record<string, unknown>,
    call: Call,
    target: string,
  ): Promise<CallToolResult | ReadResourceResult | GetPromptResult>;
  complete?: (params: CompleteRequestParams, call: Call) => Promise<CompleteResult>;
  watch?: (uri: string, changed: () => void) => () => void;
  /** On a skill, or on unlisted resources: brings the skill at `uri` up to date, if it exists. */
  refreshSkill?: (uri: string, call: Call) => Promise<boolean>;
  /** On a skill whose files are dynamic: what is directly in one of its folders. */
  readFolder?: (uri: string, call: Call) => Promise<Resource[]>;
  /** On a template or a stand-in: whether it also serves a URI or name that no entry matches. */
  fallback?: (target: string) => boolean;
  /** With this, it exists only for the callers whom the host puts in this scope. */
  scope?: string;
  /** For a tool that takes the place of a scope's entries until they are known. No rule hides it. */
  standIn?: boolean;
  /** Whose credentials its calls carry, for the audit log. */
  actsAs?: () => string;
  /** With this, a plugin that adds the same name later takes it, and this runs. */
  displaced?: () => void;
};
