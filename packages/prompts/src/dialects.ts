// Turns what was written for other programs into Liquid: their placeholders become variables, and
// samples of other template languages stay text.
import type { Argument } from './prompt.ts';
import { isLiquid } from './template.ts';

const RAW = String.raw`\{%-? *raw *-?%\}[^]*?(?:\{%-? *endraw *-?%\}|$(?!\n))`;
const BLOCK = String.raw`^[ \t]*(?<fence>\`{3,}(?!\`)|~{3,}(?!~))[^\`\n]*\n[^]*?(?:^[ \t]*\k<fence>[\`~]*[ \t]*$|$(?!\n))`;
const SPAN = '`[^`\\n]+`';
const TAG = String.raw`\$?\{\{[^{}\n]*\}\}`;
const PIECES = new RegExp(`(?<raw>${RAW})|(?<code>${BLOCK}|${SPAN})|${TAG}`, 'gm');

/** Claude Code's `$ARGUMENTS` and `$ARGUMENTS[0]`; VS Code's `${input:name:hint}`, or `|default`. */
const PLACEHOLDER = String.raw`\$ARGUMENTS\b(?:\[(?<word>\d\d?)\])?|\$\{input:(?<input>\p{L}[\p{L}\p{N}_-]{0,63})(?::(?<hint>[^{}\n]*)|\|(?<fallback>[^{}\n]*))?\}`;
const PLACEHOLDERS = new RegExp(String.raw`(?<raw>${RAW})|(?<brace>\{?)(?:${PLACEHOLDER})`, 'gmu');

/** What VS Code takes from its editor, and the words that stand in when no value is given. */
const EDITOR = new Map([
  ['selection', 'the current selection'],
  ['file', 'the current file'],
  ['workspaceFolder', '.'],
]);
const EDITOR_VARIABLES = new RegExp(String.raw`${BLOCK}|\$\{(?<name>\w+)\}`, 'gm');

const BRACE = '{{ "{" }}';
const asText = (text: string) => text.replace(/\{(?=[{%])/g, BRACE);

/** Like `replace`, but `change` gets the named groups. */
const replace = (
  text: string,
  pattern: RegExp,
  change: (found: string, groups: Partial<Record<string, string>>) => string,
) => text.replace(pattern, (found, ...rest) => change(found, rest.at(-1)));

/** Reads the messages of one file, and collects the arguments that their placeholders stand for. */
export class Translator {
  readonly placeholders = new Map<string, Argument>();
  readonly #declared?: string[];
  readonly #isVsCode: boolean;
  readonly #hint?: string;

  constructor(fileName: string, head: { arguments?: Argument[]; 'argument-hint'?: string }) {
    this.#declared = head.arguments?.map(({ name }) => name);
    this.#isVsCode = !head.arguments && /\.prompt\.md$/i.test(fileName);
    this.#hint = head['argument-hint'];
  }

  toLiquid(text: string): string {
    const hasPlaceholders =
      !this.#declared && text.matchAll(PLACEHOLDERS).some(({ groups }) => !groups?.raw);
    const source = this.#isVsCode ? editorInputs(text) : text;
    if (isLiquid(text))
      return this.#variables(hasPlaceholders ? this.#samplesAsText(source, true) : source);
    // Those programs have no templates, so every brace in such a file belongs to a sample.
    const isForeign = hasPlaceholders || this.#isVsCode;
    return this.#variables(isForeign ? asText(source) : this.#samplesAsText(source, false));
  }

  #samplesAsText(text: string, allCode: boolean): string {
    const isOwn = (tag: string) =>
      this.#declared?.includes(/\{\{-? *([^\s.|}]*)/.exec(tag)?.[1] ?? '');
    return replace(text, PIECES, (piece, { raw, code }) => {
      if (raw || !/\{[{%]/.test(piece) || (!(code && allCode) && isLiquid(piece))) return piece;
      // Outside code, a tag with no `$` or property is a mistake in the file, to be reported.
      if (!code) return /\$|\.[a-z]/i.test(piece) && !isOwn(piece) ? asText(piece) : piece;
      return piece.replace(/\{\{[^{}\n]*\}\}|\{(?=[{%])/g, (tag) =>
        tag === '{' ? BRACE : isOwn(tag) ? tag : asText(tag),
      );
    });
  }

  #variables(text: string): string {
    return replace(text, PLACEHOLDERS, (found, { raw, brace, word, input, hint, fallback }) => {
      const name = input ?? 'arguments';
      if (raw || (this.#declared && !this.#declared.includes(name))) return found;
      const known = this.placeholders.get(name);
      const given = known?.default ?? fallback;
      const description = known?.description ?? (input ? hint : this.#hint);
      this.placeholders.set(name, {
        name,
        description,
        default: given,
        required: Boolean(input) && given === undefined,
      });
      const pick = word ? ` | split: " " | slice: ${word} | first` : '';
      return `${brace ? BRACE : ''}{{ ["${name}"]${pick} }}`;
    });
  }
}

const editorInputs = (text: string) =>
  replace(text, EDITOR_VARIABLES, (found, { name = '' }) =>
    EDITOR.has(name) ? `\${input:${name}|${EDITOR.get(name)}}` : found,
  );
