import MarkdownIt, { type Token } from 'markdown-it';
import { Fragment, type ReactNode, createElement } from 'react';
import { PlainText } from '../ui/plain-text.tsx';

const MOST_NESTING = 20;
// About 25,000 table cells, which a browser lays out in a second.
const MOST_TOKENS = 75_000;

// Only the parser is used. Its tokens become React elements, so no text is ever read as HTML.
const parser = MarkdownIt({ html: false, breaks: true, maxNesting: MOST_NESTING });

// A table cell has no other way to hold a line break.
parser.inline.ruler.before('html_inline', 'br', (state, silent) => {
  if (!state.src.startsWith('<br>', state.pos)) return false;
  if (!silent) state.push('hardbreak', 'br', 0);
  state.pos += '<br>'.length;
  return true;
});

const SIGNS = /^(?:#{1,6} |```|[-*] |1\. |\|.*\|\r?$)|(?:^|\s)\*\*\p{L}|\]\(https?:/mu;

/** Whether text shows signs of Markdown. So do code and YAML, so it is only a reason to offer it. */
export const looksLikeMarkdown = (text: string): boolean => SIGNS.test(text);

/** A link that opens apart from the console. Anything but a web or mail address stays text. */
export function OutsideLink({ to, children }: { to: string; children: ReactNode }) {
  if (!/^(?:https?:\/\/|mailto:)/i.test(to)) return children;
  return (
    <a href={to} title={to} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

function leaf(token: Token): ReactNode {
  if (token.type === 'inline') return render(token.children ?? []);
  if (token.type === 'code_inline') return <code>{token.content}</code>;
  if (token.tag === 'code') return <pre tabIndex={0}>{token.content}</pre>;
  if (token.tag === 'br') return <br />;
  if (token.tag === 'hr') return <hr />;
  if (token.type !== 'image') return token.content;
  // Loading it would tell its host what the address holds, and that the result was seen.
  return (
    <OutsideLink to={String(token.attrGet('src'))}>
      <span className="blocked">Image not loaded{token.content && `: ${token.content}`}</span>
    </OutsideLink>
  );
}

function branch(token: Token, inner: ReactNode, before?: Token): ReactNode {
  const { tag, markup } = token;
  if (token.hidden) return inner;
  if (tag === 'a') return <OutsideLink to={String(token.attrGet('href'))}>{inner}</OutsideLink>;
  if (tag === 'ol') return <ol start={Number(token.attrGet('start') ?? 1)}>{inner}</ol>;
  // Markdown would number "1. 5. 9." as 1, 2, 3.
  if (tag === 'li') return <li value={token.info || undefined}>{inner}</li>;
  if (tag === 'table') {
    return (
      <div className="table" tabIndex={0}>
        <table>{inner}</table>
      </div>
    );
  }
  // Stars that touch a word or a number are arithmetic, and `__init__` is a name: dropping the
  // marks would change either.
  const arithmetic = markup.startsWith('*') && /[\w)]$/.test(before?.content ?? '');
  if (/^(?:em|strong)$/.test(tag) && (arithmetic || markup === '__')) {
    return createElement(Fragment, null, markup, inner, markup);
  }
  // The page's own headings come first.
  return createElement(/^h\d$/.test(tag) ? (tag < 'h3' ? 'h3' : 'h4') : tag, null, inner);
}

// The parser does not bound emphasis inside emphasis, and a browser gives up on a deep tree.
const DEEPEST = 40;

function render(tokens: Token[]): ReactNode {
  const group = (nodes: ReactNode[]) =>
    nodes.map((node, at) => <Fragment key={at}>{node}</Fragment>);
  const open: { at: number; token: Token; outer: ReactNode[] }[] = [];
  let nodes: ReactNode[] = [];
  let tooDeep = 0;
  for (const [at, token] of tokens.entries()) {
    if (token.nesting === 0) nodes.push(leaf(token));
    else if (tooDeep > 0 || (token.nesting === 1 && open.length >= DEEPEST)) {
      tooDeep += token.nesting;
      nodes.push(token.markup);
    } else if (token.nesting === 1) {
      open.push({ at, token, outer: nodes });
      nodes = [];
    } else {
      const start = open.pop();
      if (!start) continue;
      start.outer.push(branch(start.token, group(nodes), tokens[start.at - 1]));
      nodes = start.outer;
    }
  }
  return group(nodes);
}

/** Markdown from a source that is not trusted. */
export function Markdown({ text }: { text: string }) {
  const tokens = parser.parse(text, {});
  // The parser drops what is nested too deep, and pads a table's short rows to any width.
  const cut = tokens.some(({ level }) => level >= MOST_NESTING - 1);
  const huge = tokens.length > Math.min(MOST_TOKENS, 100 + 3 * text.length);
  return cut || huge ? <PlainText text={text} /> : <div className="markdown">{render(tokens)}</div>;
}
