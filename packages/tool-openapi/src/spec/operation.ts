import { ToolError } from '@plugdeck/core/worker';
import { type Operation, isJson } from '../operation.ts';
import { readBody } from './body.ts';
import type { Documents } from './documents.ts';
import { type Filled, readParameters } from './parameters.ts';
import { inputSchema } from './schema.ts';
import { basePath } from './servers.ts';
import { upgradeOperation } from './swagger.ts';
import { type Node, brief, listOf, nodeOf, textOf } from './values.ts';

/** An operation as the spec has it, with its tool's name and effect. */
export interface Route extends Pick<Operation, 'name' | 'effect' | 'method' | 'path'> {
  item: Node;
  operation: Node;
}

/** What all the operations of one spec share. */
export interface Spec extends Filled {
  documents: Documents;
  root: Node;
  base: URL;
}

// What people ask for, where a spec has another verb.
const VERBS: Record<string, string> = {
  GET: 'get list read show',
  POST: 'create add send new',
  PUT: 'update change set',
  PATCH: 'update change edit',
  DELETE: 'delete remove',
};

function describe({ method, path, operation }: Route) {
  const summary = brief(operation.summary, 200).replace(/\.$/, '');
  const details = brief(operation.description, 400);
  const isRepeated = details.toLowerCase().startsWith(summary.toLowerCase());
  const parts = [operation.deprecated === true && 'Deprecated.', !isRepeated && `${summary}.`];
  return {
    title: summary.length <= 80 ? summary || undefined : undefined,
    description: [...parts, details, `(${method} ${path})`].filter(Boolean).join(' '),
    keywords: [...listOf(operation.tags), VERBS[method]].map(textOf).join(' '),
  };
}

/** The good answers. They only shape `Accept` and what is shown, so a broken one is passed over. */
function answersOf({ responses }: Node, documents: Documents): Node[] {
  return Object.entries(nodeOf(responses)).flatMap(([status, response]) => {
    try {
      return status.startsWith('2') ? [documents.resolve(response)] : [];
    } catch {
      return [];
    }
  });
}

/** An operation's own parameters, and those of its path that it does not replace. */
function parametersOf({ item, operation }: Route, documents: Documents): Node[] {
  const all = [...listOf(item.parameters), ...listOf(operation.parameters)];
  const keyed = all
    .map((one) => documents.resolve(one))
    .map((one) => [`${textOf(one.in)} ${textOf(one.name)}`, one] as const);
  return [...new Map(keyed).values()];
}

/** Everything needed to list and call one operation. It throws the reason why it cannot be served. */
export function compileOperation(route: Route, spec: Spec): Operation {
  const { name, effect, method, item, operation } = route;
  const { documents, root, base, schemes } = spec;
  if (method === 'TRACE' || method === 'CONNECT' || !/^[A-Z-]+$/.test(method)) {
    throw new ToolError('Its method is never sent.');
  }
  // Some specs tell two operations on one path apart by a fragment or a fixed query.
  const [, path = '', query = ''] = /^(\/[^?#]*)(?:\?([^#]*))?/.exec(route.path) ?? [];
  if (!path) throw new ToolError('Its path does not start with "/".');

  const declared = parametersOf(route, documents);
  const parts = root.swagger
    ? upgradeOperation(operation, declared, root)
    : { parameters: declared, requestBody: operation.requestBody, produces: [] };
  const sent = readBody(documents.resolve(parts.requestBody), documents, schemes);
  const taken = new Set(sent ? ['body'] : []);
  const { parameters, credentials, args } = readParameters(parts.parameters, path, spec, taken);

  const answers = answersOf(operation, documents);
  const keysOf = (part: string) => answers.flatMap((one) => Object.keys(nodeOf(one[part])));
  const types = [...new Set([...parts.produces, ...keysOf('content')])];
  return {
    name,
    effect,
    ...describe(route),
    inputSchema: inputSchema(sent ? [...args, sent.argument] : args, documents),
    method,
    path: basePath(operation.servers ?? item.servers, root.servers, base) + path,
    query: [base.search.slice(1), ...query.split('&').filter((pair) => !pair.includes('{'))]
      .filter(Boolean)
      .join('&'),
    parameters,
    credentials: [...credentials, ...(sent?.credentials ?? []), ...schemes],
    body: sent?.body,
    accept: types.find(isJson) ?? (types.join(', ') || '*/*'),
    answerHeaders: keysOf('headers').map((header) => header.toLowerCase()),
  };
}
