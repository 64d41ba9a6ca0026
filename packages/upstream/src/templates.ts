import type { ResourceTemplateType } from '@modelcontextprotocol/server';
import { decodings, matcher, readings } from '@plugdeck/core/host';

/** Tests URIs against a template, which is compiled only once a URI begins as it does. */
export function lazyMatcher(template: string): (uri: string) => boolean {
  const [start = ''] = template.split('{', 1);
  let match: ReturnType<typeof matcher> | undefined;
  return (uri) => uri.startsWith(start) && (match ??= matcher(template))(uri) !== undefined;
}

const matchers = new WeakMap<ResourceTemplateType, (uri: string) => boolean>();

/**
 * Tests URIs against a template whose variables may span segments, as in many servers that serve
 * `notes:///team/todo.md` under `notes:///{path}`. A URI fails if it climbs with `..`, or can be
 * read as a member of another of the server's templates, which may be excluded or denied.
 */
export function spanningMatcher(own: ResourceTemplateType, all: () => ResourceTemplateType[]) {
  const spans = lazyMatcher(own.uriTemplate.replace(/\{(?=\w+\})/g, '{+'));
  return (uri: string): boolean => {
    const forms = spans(uri) && decodings(uri);
    if (!forms || forms.some((form) => /[/\\:]\.\.(?:[/\\?#]|$)/.test(form))) return false;
    const meanings = readings(forms);
    return all().every(
      (other) =>
        other.uriTemplate === own.uriTemplate ||
        !meanings.some(matchers.getOrInsertComputed(other, () => lazyMatcher(other.uriTemplate))),
    );
  };
}
