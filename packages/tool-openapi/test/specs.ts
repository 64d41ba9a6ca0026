import type { Operation } from '../src/operation.ts';
import { compile } from '../src/spec/compile.ts';

/** Compiles a spec in this process, as the worker would. */
export async function compiled(spec: object | string, settings: object = {}) {
  const address = 'file:///specs/api.yaml';
  const text = typeof spec === 'string' ? spec : JSON.stringify({ openapi: '3.2.0', ...spec });
  const files = new Map([[address, text]]);
  const usual = { api: 'a', url: 'http://api.test', write: true, exclude: [], headers: [] };
  const outcome = await compile({ ...usual, address, files, ...settings });
  if ('wanted' in outcome) throw new Error(`It wants ${outcome.wanted.join(', ')}.`);
  return { ...outcome, operations: outcome.operations.map((json): Operation => JSON.parse(json)) };
}

/** The one operation `POST path` of a spec. `root` is the rest of that spec. */
export async function only(operation: object, path = '/x', root: object = {}) {
  const { operations, problems } = await compiled({
    paths: { [path]: { post: operation } },
    ...root,
  });
  if (!operations[0]) throw new Error(problems.join(' '));
  return operations[0];
}
