import { CONSTANTS, FUNCTIONS } from '../functions/index.ts';
import { note } from '../notes.ts';
import { refuse } from '../refusal.ts';
import {
  type Assignment,
  type Node,
  type Program,
  mapOperands,
  name,
  namesIn,
  substitute,
} from '../syntax/tree.ts';
import { findUnit } from '../values/units.ts';
import { differentiate } from './differentiate.ts';
import { simplify } from './simplify.ts';

/** A program without derivatives or functions of its own. */
export interface Expanded extends Program {
  /** The result is a derivative whose variable has no value. */
  isFormula: boolean;
}

/** Whether an undefined name, such as `ax`, `ft` or `sinx`, seems to have `variable` run into it. */
function swallows(word: string, variable: string): boolean {
  if (word === variable || CONSTANTS.has(word)) return false;
  if (findUnit(word)) return word.length === 2 && word.includes(variable);
  if (/^(?:eta|mu|nu|xi|rho|phi|chi|psi)$/.test(word)) return false;
  const isShort = /^[a-z\d]{1,2}[a-z]$/i.test(word) && word.includes(variable);
  return isShort || (word.endsWith(variable) && FUNCTIONS.has(word.slice(0, -variable.length)));
}

/** Writes out the input's own functions and its derivatives, so that only numbers remain to do. */
export function expand(program: Program): Expanded {
  const functions = new Map<string, { parameters: string[]; body: Node }>();
  const formulas = new Map<string, Node>();
  // For each variable, the names that its value was calculated from.
  const sources = new Map<string, Set<string>>();
  const assignments: Assignment[] = [];
  const hidesConstants = program.assignments.some(({ name, parameters = [] }) =>
    [name, ...parameters].some((own) => /^(?:e|pi)$/.test(own)),
  );
  let isFormula = false;

  function derivative([from, variable, point, extra]: Node[]): Node {
    if (!from || variable?.kind !== 'name' || extra) {
      refuse('Write derivative(x^2, x), or derivative(x^2, x, 3) for its value at 3.');
    }
    if (hidesConstants || /^(?:e|pi)$/.test(variable.name))
      refuse('With derivatives, e and pi cannot be variables. Choose another name.');
    const reached = namesIn(from);
    for (const word of [...reached].filter((used) => !sources.has(used))) {
      if (functions.has(word)) refuse(`${word} is a function. Write ${word}(${variable.name}).`);
      const isMiscased =
        !reached.has(variable.name) && word.toLowerCase() === variable.name.toLowerCase();
      if (isMiscased || swallows(word, variable.name)) {
        refuse(
          `"${word}" is one name, and would be a constant in ${variable.name}. ` +
            'Write products, calls and units in full, as a * x, sin(x) and feet, or choose another name.',
        );
      }
    }
    if (point) note('The third argument of derivative is a point, not an order.');
    for (const used of reached) {
      for (const source of sources.get(used) ?? []) reached.add(source);
      if (used !== variable.name && sources.get(used)?.has(variable.name)) {
        refuse(`${used} is a number by now. Define a function: ${used}(${variable.name}) = …`);
      }
    }
    const formula = simplify(differentiate(from, variable.name));
    const derived: Node = { kind: 'derived', from, formula };
    isFormula = !point && !sources.has(variable.name);
    return point ? substitute(derived, new Map([[variable.name, point]])) : derived;
  }

  function visit(original: Node): Node {
    const before = isFormula;
    const formula = original.kind === 'name' && formulas.get(original.name);
    if (formula) isFormula ||= [...namesIn(formula)].some((used) => !sources.has(used));
    const node = formula || mapOperands(original, visit);
    if (node.kind !== 'call') return node;
    const own = functions.get(node.name);
    if (!own && node.name !== 'derivative') return node;
    if (!own) {
      const derived = derivative(node.args);
      isFormula ||= before;
      return derived;
    }
    if (own.parameters.length !== node.args.length) {
      refuse(`${node.name} takes ${own.parameters.length} argument(s), not ${node.args.length}.`);
    }
    return substitute(own.body, new Map(node.args.map((arg, at) => [`#${at}`, arg])));
  }

  for (const { name: target, parameters, value: written } of program.assignments) {
    // Parameters get names that nobody can write, so that no other name is taken for one.
    const slots = new Map(parameters?.map((parameter, at) => [parameter, name(`#${at}`)]));
    const value = visit(substitute(written, slots));
    formulas.delete(target);
    if (parameters) functions.set(target, { parameters, body: value });
    else if (isFormula) formulas.set(target, value);
    else {
      sources.set(target, namesIn(value, sources.get(target)));
      assignments.push({ name: target, value });
    }
    isFormula = false;
  }
  const result = visit(program.result);
  return { assignments, result, isFormula };
}
