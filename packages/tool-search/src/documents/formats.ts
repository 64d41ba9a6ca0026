import { extname } from 'node:path';
import textExtensions from 'text-extensions';
import { type Format, OFFICE_FORMATS } from '../extract/jobs.ts';

const MORE_TEXT =
  'adoc asciidoc astro cljc cu gql hcl jl jsonc jsonl kt kts nim nix org prisma proto ps1 psm1 sol svelte tf toml vtt zig';
// Keys, certificates and machine output, which the library counts as text.
const NOT_DOCUMENTS = 'asc crt csr htpasswd map npmrc pem pt sqlite svg';
const BARE_NAMES =
  /^(?:readme|licen[cs]e|copying|notice|authors|changelog|changes|news|todo|install|notes|(?:make|docker|gem|rake|just)file)$/i;

const formats = new Map<string, Format>();
const assign = (format: Format, extensions: string[]) => {
  for (const extension of extensions) formats.set(`.${extension}`, format);
};
assign('text', [...textExtensions, ...MORE_TEXT.split(' ')]);
assign('markdown', 'md markdown mdx mdown mkd qmd rmd'.split(' '));
assign('html', ['html', 'htm', 'xhtml']);
assign('pdf', ['pdf']);
for (const format of OFFICE_FORMATS) assign(format, [format]);
assign('docx', ['docm', 'dotx']);
assign('xlsx', ['xlsm', 'xltx']);
assign('pptx', ['pptm', 'potx', 'ppsx']);
for (const extension of NOT_DOCUMENTS.split(' ')) formats.delete(`.${extension}`);

/** How to read a file of this name, if it is a document at all. */
export function formatOfName(name: string): Format | undefined {
  return formats.get(extname(name).toLowerCase()) ?? (BARE_NAMES.test(name) ? 'text' : undefined);
}
