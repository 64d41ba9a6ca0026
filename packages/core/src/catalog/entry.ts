import type { Prompt, Resource, ResourceTemplateType, Tool } from '@modelcontextprotocol/server';
import type { Call, Caller, EntryInfo } from '../plugin/call.ts';
import type { Result } from '../plugin/deck.ts';
import type {
  Completer,
  RelayDefinition,
  ResourceDefinition,
  ResourceTemplate,
  ToolDefinition,
} from '../plugin/entries.ts';
import type { SkillManifest } from '../plugin/skill.ts';
import { ToolError } from '../plugin/tool-error.ts';
import { type Validator, describeIssues } from '../validation/validator.ts';
import type { HeaderParameters } from './header-parameters.ts';
import type { SkillFolder } from './skill-folder.ts';

/** Whose entry this is, and what goes before its name. */
export interface Owner {
  plugin: string;
  /** The plugin's key in the config. It may be a path, so clients never see it. */
  key: string;
  prefix?: string;
}

interface Runnable extends EntryInfo {
  readonly owner: Owner;
  readonly timeoutMs?: number;
  readonly complete?: Record<string, Completer>;
  /** Only on another server's entry. */
  readonly relay?: RelayDefinition;
  /** Only with `sources`: the entry as defined for those that a caller may use. */
  readonly variantFor?: (caller: Caller) => Entry;
  /** Validates the arguments, runs the plugin's handler and shapes its answer. */
  run(args: Record<string, unknown>, call: Call, target: string): Promise<Result>;
}

/** A compiled tool. */
export interface ToolEntry
  extends
    Runnable,
    Pick<
      ToolDefinition,
      'keywords' | 'markdown' | 'view' | 'auxiliary' | 'replacesList' | 'redirect'
    > {
  readonly kind: 'tool';
  readonly listed: Tool;
  readonly headerParameters: HeaderParameters;
  /** The address of its view. */
  readonly viewUri?: string;
  /** The tool that it is another name for. */
  readonly aliasOf?: string;
}

/** A compiled resource or resource template. */
export interface ResourceEntry extends Runnable, Pick<ResourceDefinition, 'watch'> {
  readonly kind: 'resource';
  readonly listed: Resource | ResourceTemplateType;
  /** Only on a template: the variables in `uri`, if it matches. */
  readonly match?: (uri: string) => Record<string, string> | undefined;
  readonly list?: ResourceTemplate['list'];
  /** It can be read, but no list shows it. */
  readonly hidden?: boolean;
  /** Only on a skill's `SKILL.md`, which serves these files too. */
  readonly folder?: SkillFolder;
  /** On a skill that keeps to the format. */
  readonly manifest?: SkillManifest;
}

/** A compiled prompt. */
export interface PromptEntry extends Runnable {
  readonly kind: 'prompt';
  readonly listed: Prompt;
}

/** Anything in the catalog. */
export type Entry = ToolEntry | ResourceEntry | PromptEntry;

/** The caller's arguments are wrong. */
export class InvalidArguments extends ToolError {}

/** A tool's or prompt's name as clients see it. */
export const publicName = ({ prefix }: Owner, name: string) =>
  prefix ? `${prefix}_${name}` : name;

/** The arguments as the handler's schema parses them. */
export async function readArguments(validator: Validator, name: string, args: unknown) {
  const checked = await validator.readArguments(args);
  if (!checked.issues) return checked.value;
  throw new InvalidArguments(`Invalid arguments for ${name}. ${describeIssues(checked.issues)}`);
}
