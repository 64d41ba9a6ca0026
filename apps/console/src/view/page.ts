import type { Client } from '@modelcontextprotocol/client';
import * as z from 'zod';

// Anything but an origin or a path under one could widen the policy, or end its attribute.
const ORIGIN = /^(?:https?|wss?):\/\/(?:\*\.)?[\w.-]+(?::(?:\d+|\*))?(?:\/[\w./-]*)?$/;

const origins = z
  .array(z.string())
  .catch([])
  .transform((all) => all.filter((one) => ORIGIN.test(one)).join(' '));

const cspSchema = z.object({
  connectDomains: origins,
  resourceDomains: origins,
  frameDomains: origins,
  baseUriDomains: origins,
});

/** No network, but for the origins that the view declares. */
function policyOf(ui: unknown) {
  const declared = z.object({ csp: z.looseObject({}) }).safeParse(ui).data?.csp;
  const csp = cspSchema.parse(declared ?? {});
  return [
    `default-src data: blob: ${csp.resourceDomains}`,
    `script-src 'unsafe-inline' blob: ${csp.resourceDomains}`,
    `style-src 'unsafe-inline' ${csp.resourceDomains}`,
    `connect-src ${csp.connectDomains || "'none'"}`,
    `frame-src ${csp.frameDomains || "'none'"}`,
    `base-uri ${csp.baseUriDomains || "'none'"}`,
    "object-src 'none'",
    "form-action 'none'",
  ].join('; ');
}

/** A view's document, under its content security policy. */
export async function readPage(client: Client, uri: string): Promise<string> {
  const [page] = (await client.readResource({ uri }, { cacheMode: 'bypass' })).contents;
  if (!page?.mimeType?.startsWith('text/html')) throw new Error(`${uri} is not a page of HTML.`);
  const html =
    'text' in page ? page.text : new TextDecoder().decode(Uint8Array.fromBase64(page.blob));
  const policy = policyOf(page._meta?.ui);
  return `<!doctype html><meta http-equiv="content-security-policy" content="${policy}">${html}`;
}
