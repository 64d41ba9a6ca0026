import { StartupError, isRecord } from '@plugdeck/core/host';
import { type AST, ParseError, getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import { cut, lineBreakOf, splice } from './splice.ts';
import { tomlPair, tomlTable, tomlValue } from './toml-text.ts';
import { withValue } from '../values.ts';

type Path = (string | number)[];

/** The data in a TOML file. */
export function parseToml(text: string, path: string): Record<string, unknown> {
  try {
    return getStaticTOMLValue(parseTOML(text));
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const where = `line ${error.lineNumber}, column ${error.column + 1}`;
    throw new StartupError(`${path}, ${where}: not valid TOML: ${error.message}.`);
  }
}

const startsWith = (path: Path, start: Path) => start.every((key, index) => path[index] === key);

/** Every table header and every `key = value`, in order, with its whole path. */
function statementsOf(text: string) {
  const pair = (node: AST.TOMLKeyValue, table: Path = []) => ({
    node,
    path: [...table, ...getStaticTOMLValue(node.key)],
  });
  return parseTOML(text).body[0].body.flatMap<{
    node: AST.TOMLKeyValue | AST.TOMLTable;
    path: Path;
  }>((node) =>
    node.type === 'TOMLTable'
      ? [{ node, path: node.resolvedKey }, ...node.body.map((one) => pair(one, node.resolvedKey))]
      : [pair(node)],
  );
}

/** Sets one value in TOML, or removes it with `undefined`. The rest stays as it is. */
export function setInToml(text: string, path: string[], value: unknown): string {
  const eol = lineBreakOf(text);
  const statements = statementsOf(text);
  const above = statements.findLast((one) => startsWith(path, one.path));
  const below = path.slice(above?.path.length);

  if (above?.node.type === 'TOMLKeyValue' && (below.length > 0 || value !== undefined)) {
    const { value: held } = above.node;
    return splice(
      text,
      ...held.range,
      tomlValue(withValue(getStaticTOMLValue(held), below, value)),
    );
  }
  if (value === undefined) {
    const shorter = statements
      .filter((one) => startsWith(one.path, path))
      .reduceRight((rest, { node }) => {
        const end = node.type === 'TOMLTable' ? text.indexOf(']', node.key.range[1]) + 1 : 0;
        return cut(rest, node.range[0], end || node.range[1]);
      }, text);
    return shorter.endsWith(eol + eol) && !text.endsWith(eol + eol)
      ? shorter.slice(0, -eol.length)
      : shorter;
  }
  const table = (header: string[], entry: Record<string, unknown>) => {
    const gap = text === '' ? '' : text.endsWith('\n') ? eol : eol + eol;
    return text + gap + tomlTable(header, entry).replaceAll('\n', eol) + eol;
  };
  if (isRecord(value)) return table(path, value);
  // After the last key of the nearest table, or before everything.
  const line = tomlPair([below, value]);
  if (!above) return line + eol + text;
  const lineEnd = above.node.range[1] + text.slice(above.node.range[1]).search(/\r?\n|$/);
  return splice(text, lineEnd, lineEnd, eol + line);
}
