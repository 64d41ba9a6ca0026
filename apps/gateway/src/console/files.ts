import { readFile, readdir } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { extname } from 'node:path';
import { HttpError } from '@plugdeck/core/host';

// The build puts the page here, beside the chunk that holds this code.
const ROOT = new URL('assets/console/', import.meta.url);

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.txt': 'text/plain; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

// A result's pictures and sounds are data: addresses. Trusted Types with no policy makes the
// browser itself refuse any string as HTML or script.
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "connect-src 'self'",
  "img-src 'self' data:",
  'media-src data:',
  "frame-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

// Tools' views run in this page. It has no origin, even when opened by itself, and the console puts
// each view's own policy before its HTML.
const SANDBOX = {
  path: '/console/sandbox.html',
  policy: "sandbox allow-scripts allow-forms; frame-ancestors 'self'",
};

const HEADERS = {
  'content-security-policy': POLICY,
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  // Or the browser would look up the host of each link in a result.
  'x-dns-prefetch-control': 'off',
};

/** The built page by request path. A path is only ever a key here, never part of a file name. */
async function readPage() {
  const { gzip } = await import('node:zlib');
  const { promisify } = await import('node:util');
  const read = async (path: string, file: string) => {
    const plain = await readFile(new URL(file, ROOT));
    const gzipped = await promisify(gzip)(plain);
    return [path, { type: TYPES[extname(file)], plain, gzipped }] as const;
  };
  const names = await readdir(new URL('console', ROOT));
  const assets = names.map((name) => read(`/console/${name}`, `console/${name}`));
  return new Map(await Promise.all([read('/', 'index.html'), ...assets]));
}

let page: ReturnType<typeof readPage> | undefined;

/** Answers with one of the page's files, which are read when the first is asked for. */
export async function sendFile(path: string, request: IncomingMessage, response: ServerResponse) {
  page ??= readPage().catch((error: unknown) => {
    page = undefined;
    throw error;
  });
  const file = (await page).get(path);
  if (!file) throw new HttpError(404, 'The console has no such file. Reload the page.');
  const zipped = /\bgzip\b(?!;q=0(?:$|,))/.test(request.headers['accept-encoding'] ?? '');
  const body = zipped ? file.gzipped : file.plain;
  // Scripts, styles and fonts have a hash of their content in their name.
  const hashed = /-[\w-]{8}\.\w+$/.test(path);
  response.appendHeader('vary', 'Accept-Encoding').writeHead(200, {
    ...HEADERS,
    ...(path === SANDBOX.path && { 'content-security-policy': SANDBOX.policy }),
    'content-type': file.type ?? 'application/octet-stream',
    'content-length': body.length,
    'cache-control': hashed ? 'max-age=31536000, immutable' : 'no-cache',
    ...(zipped && { 'content-encoding': 'gzip' }),
  });
  response.end(body);
}
