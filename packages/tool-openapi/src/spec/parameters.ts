import { ToolError } from '@plugdeck/core/worker';
import { type Credential, type Encoding, type Parameter, isJson } from '../operation.ts';
import { argumentName } from './names.ts';
import type { Argument } from './schema.ts';
import { type Node, nodeOf, textOf } from './values.ts';

const PLACES = new Set(['path', 'query', 'querystring', 'header', 'cookie']);
const STYLES = /^(?:simple|form|cookie|label|matrix|deepObject|(?:space|pipe|tab)Delimited)$/;

// These would change where a request goes, how it is framed, or what its method is.
const RESERVED_HEADER =
  /^(?:host|accept(?:-encoding)?|content-(?:type|length)|transfer-encoding|connection|upgrade|expect|cookie|forwarded|x-forwarded-.*|x-(?:original|rewrite)-url|x-(?:http-)?method(?:-override)?)$/i;
const KEY_NAME =
  /^(?:x[-_])?(?:(?:proxy-)?authorization|api[-_]?(?:key|token)|(?:access|auth|oauth|private)[-_]?token)$/i;

/** Whether a parameter or form field holds the caller's credential. */
export function isCredential({ name, in: place, description }: Node, schemes: Credential[]) {
  const lower = textOf(name).toLowerCase();
  if (place === 'path') return false;
  if (schemes.some((one) => one.in === place && one.name.toLowerCase() === lower)) return true;
  // Elsewhere than in a header, a `token` may as well be a cursor or an invitation.
  if (lower === 'token') return place === 'header' || /\bauth/i.test(textOf(description));
  return place !== 'form' && KEY_NAME.test(lower);
}

/** A parameter's or form field's style, with OpenAPI's defaults. */
export function styleOf({ style: given, explode, allowReserved }: Node, usual: string): Encoding {
  const style = textOf(given) || usual;
  if (!STYLES.test(style)) throw new ToolError(`The style "${style}" is unknown.`);
  return {
    style,
    explode: typeof explode === 'boolean' ? explode : style === 'form' || style === 'cookie',
    allowReserved: allowReserved === true,
  };
}

/** An operation's parameters, with one for each of the path's variables and no other in the path. */
function matchPath(declared: Node[], path: string): Node[] {
  const variables = new Set(Array.from(path.matchAll(/\{([^{}]+)\}/g), ([, name]) => name));
  const inPath = [...variables].map((name) => ({
    schema: { type: 'string' },
    ...declared.find((one) => one.in === 'path' && textOf(one.name) === name),
    name,
    in: 'path',
    required: true,
  }));
  return [...inPath, ...declared.filter((one) => one.in !== 'path')];
}

/** What decides which parameters a model does not fill. */
export interface Filled {
  /** The spec's API keys. */
  schemes: Credential[];
  /** The names of the configured headers, in lower case. */
  headers: string[];
}

/** Sorts an operation's parameters into arguments and credentials. `taken` holds names in use. */
export function readParameters(declared: Node[], path: string, filled: Filled, taken: Set<string>) {
  const parameters: Parameter[] = [];
  const credentials: Credential[] = [];
  const args: Argument[] = [];
  for (const one of matchPath(declared, path)) {
    const [name, place, required] = [textOf(one.name), textOf(one.in), one.required === true];
    if (!name) throw new ToolError('A parameter has no name.');
    if (!PLACES.has(place)) throw new ToolError(`The parameter "${name}" has no valid "in".`);
    if (isCredential(one, filled.schemes)) {
      credentials.push({ name, in: place, required });
      continue;
    }
    const isSet = RESERVED_HEADER.test(name) || filled.headers.includes(name.toLowerCase());
    if (place === 'header' ? isSet : name === '_method') continue;

    const [mediaType, media] = Object.entries(nodeOf(one.content))[0] ?? [];
    const usual = place === 'path' || place === 'header' ? 'simple' : 'form';
    const encoding = mediaType ? { mediaType } : styleOf(one, usual);
    const argument = argumentName(name, place, taken);
    parameters.push({ name, in: place, argument, ...encoding });
    args.push({
      name: argument,
      schema: nodeOf(media).schema ?? one.schema,
      required,
      description: one.description,
      carries: mediaType && isJson(mediaType) ? 'null' : undefined,
    });
  }
  return { parameters, credentials, args };
}
