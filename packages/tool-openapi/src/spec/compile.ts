import { ToolError, glob, messageOf } from '@plugdeck/core/worker';
import type { ApiSettings } from '../config.ts';
import type { Compiled, Credential } from '../operation.ts';
import { Documents, type SpecFile } from './documents.ts';
import { effectOf, snakeCase, toolName } from './names.ts';
import { type Route, type Spec, compileOperation } from './operation.ts';
import { baseUrl } from './servers.ts';
import { upgradeRoot } from './swagger.ts';
import { type Node, isNode, listOf, nodeOf, textOf } from './values.ts';

/** A spec to compile. It holds no secret. */
export interface Job extends Pick<ApiSettings, 'url' | 'write' | 'include' | 'exclude'> {
  api: string;
  /** The spec's own URL, which is its key in `files`. */
  address: string;
  files: Map<string, SpecFile>;
  /** The names of the configured headers, in lower case. */
  headers: string[];
}

/** A job's result, or the files to add before it is run again. */
export type Outcome = Compiled | { wanted: string[] };

const MAX_OPERATIONS = 5000;
const METHODS = /^(?:get|put|post|delete|options|head|patch|trace|query)$/i;

function rootOf({ root, address }: Documents): Node {
  if (/^2(?:\.0)?$/.test(textOf(root.swagger))) return upgradeRoot(root, address);
  const version = textOf(root.openapi ?? root.swagger);
  if (/^3(?:$|\.[0-2]\b)/.test(version)) return { ...root, swagger: undefined };
  const found = version ? `Its version is ${version}` : 'It has no "openapi" or "swagger" key';
  throw new ToolError(`${found}. Swagger 2.0 and OpenAPI 3.0 to 3.2 are read.`);
}

/** Runs `read`. If it fails, that is a problem of `subject` alone. */
function attempt<Value>(subject: string, problems: string[], read: () => Value): Value[] {
  try {
    return [read()];
  } catch (error) {
    problems.push(`${subject} is not served. ${messageOf(error)}`);
    return [];
  }
}

/** Every operation is named, served or not, so that no setting changes a tool's name. */
function routesOf(api: string, { root, documents }: Spec, problems: string[]): Route[] {
  const taken = new Set<string>();
  const paths = Object.entries(documents.resolve(root.paths));
  return paths.flatMap(([path, given]) => {
    if (path.startsWith('x-')) return [];
    const [item = {}] = attempt(path, problems, () => documents.resolve(given));
    const usual = Object.entries(item).filter(([key]) => METHODS.test(key));
    return [...usual, ...Object.entries(nodeOf(item.additionalOperations))].flatMap(
      ([key, one]) => {
        const method = key.toUpperCase();
        const route = `${method} ${path}`;
        return attempt(route, problems, (): Route => {
          if (!isNode(one)) throw new ToolError('It is not an object.');
          const operation = documents.resolve(one);
          const id = snakeCase(textOf(operation.operationId));
          const name = toolName(`${api}_${id || snakeCase(route)}`, route, taken);
          const effect = effectOf(method, id || snakeCase(/[^/{}]*$/.exec(path)?.[0] ?? ''));
          return { name, effect, method, path, item, operation };
        });
      },
    );
  });
}

/** The routes that `include` and `exclude` leave. */
function select(routes: Route[], { api, include, exclude }: Job, problems: string[]): Route[] {
  const labelsOf = ({ name, method, path, operation: { operationId, tags } }: Route) =>
    [name, name.slice(api.length + 1), operationId, path, `${method} ${path}`, ...listOf(tags)].map(
      (label) => textOf(label).toLowerCase(),
    );
  const matching = (key: string, patterns: string[]) =>
    new Set(
      patterns.flatMap((pattern) => {
        const matches = glob(pattern.toLowerCase());
        const found = routes.filter((route) => labelsOf(route).some(matches));
        if (found.length === 0) problems.push(`"${pattern}" in "${key}" matches no operation.`);
        return found;
      }),
    );
  const included = include && matching('include', include);
  const excluded = matching('exclude', exclude);
  return routes.filter((route) => (included?.has(route) ?? true) && !excluded.has(route));
}

function apiKeysOf({ components }: Node, documents: Documents): Credential[] {
  return Object.values(documents.resolve(documents.resolve(components).securitySchemes))
    .map((scheme) => documents.resolve(scheme))
    .filter(({ type }) => type === 'apiKey')
    .map((scheme) => ({ name: textOf(scheme.name), in: textOf(scheme.in), required: false }));
}

function compileDocuments(documents: Documents, job: Job): Compiled {
  const root = rootOf(documents);
  const base = baseUrl(root.servers, job.address, job.url);
  const spec = { documents, root, base, headers: job.headers, schemes: apiKeysOf(root, documents) };
  const problems: string[] = [];
  const selected = select(routesOf(job.api, spec, problems), job, problems);
  const served = selected.filter(({ effect }) => job.write || effect === 'read');
  if (served.length > MAX_OPERATIONS) {
    throw new ToolError(
      `It has ${served.length} operations, and the limit is ${MAX_OPERATIONS}. Pick some with "include".`,
    );
  }
  const operations = served.flatMap((route) =>
    attempt(`${route.name} (${route.method} ${route.path})`, problems, () =>
      JSON.stringify(compileOperation(route, spec)),
    ),
  );
  const url = base.origin + base.pathname;
  return { url, operations, withheld: selected.length - served.length, problems };
}

/** Turns a spec into operations. */
export async function compile(job: Job): Promise<Outcome> {
  const documents = await Documents.parse(job.address, job.files);
  // A root that is itself a reference has nothing to read yet.
  const compiled = documents.wanted.size === 0 && compileDocuments(documents, job);
  return compiled && documents.wanted.size === 0 ? compiled : { wanted: [...documents.wanted] };
}
