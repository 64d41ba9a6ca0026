import { fenceTracker } from '../fences.ts';

const INDENTED_CODE = /^(?: {4}|\t)(?!\s*(?:[-*+]|\d+[.)]) )/;
const CODE_SPAN = /((?<!`)`+[^`]+`+)/;
const ADDRESSES = [
  // [text](address "title"), up to any bracket within the address
  /(?<=(?<!\\)\]\(<?)[^\s<>()]+(?=[()>]| +["'])/g,
  // [label]: address "title"
  /(?<=^ {0,3}\[[^\]^][^\]]{0,200}\]: {1,9}<?)[^\s<>]+(?=>? *$|>? +["'(])/g,
  /(?<= (?:href|src)=")[^\s"]+(?=")/g,
];
const NEEDS_NO_BASE = /^(?:#|[a-z][a-z\d+.-]*:)/i;

/** Markdown with its links resolved against `base`. Code stays as it is. */
export function withAbsoluteLinks(markdown: string, base: string): string {
  const resolve = (address: string) =>
    NEEDS_NO_BASE.test(address) ? address : (URL.parse(address, base)?.href ?? address);
  const inProse = (text: string) =>
    ADDRESSES.reduce((done, pattern) => done.replace(pattern, resolve), text);
  const isFenced = fenceTracker();
  const lines = markdown.split('\n').map((line) => {
    if (isFenced(line) || INDENTED_CODE.test(line)) return line;
    const parts = line.split(CODE_SPAN);
    return parts.map((part, index) => (index % 2 ? part : inProse(part))).join('');
  });
  return lines.join('\n');
}
