import type { ContentBlock } from '@modelcontextprotocol/client';
import { Download, Link } from 'lucide-react';
import { createContext, use } from 'react';
import { OutsideLink } from './markdown.tsx';
import { Text } from './text.tsx';

/** Reads the resource that a result links to, and shows it. */
export const OpenResource = createContext<(uri: string) => void>(() => {});

const mediaTypeOf = (mimeType = '') => /^(image|audio)\/[\w.+-]+/.exec(mimeType);

function decode(base64: string, mimeType = '') {
  try {
    const charset = /charset="?([\w-]+)/i.exec(mimeType)?.[1];
    const text = new TextDecoder(charset, { fatal: true }).decode(Uint8Array.fromBase64(base64));
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}

/** The text that a block holds, also as bytes. */
export function textIn(block: ContentBlock): string | undefined {
  if (block.type === 'text') return block.text;
  if (block.type !== 'resource') return undefined;
  const { resource } = block;
  if ('text' in resource) return resource.text;
  return mediaTypeOf(resource.mimeType) ? undefined : decode(resource.blob, resource.mimeType);
}

// An SVG in an <img> runs no script and loads nothing.
function Bytes({ data, mimeType, uri }: { data: string; mimeType?: string; uri?: string }) {
  const [type, family] = mediaTypeOf(mimeType) ?? [];
  const source = `data:${type ?? 'application/octet-stream'};base64,${data}`;
  if (family === 'image')
    return <img className="picture" src={source} alt="Picture in the result" />;
  if (family === 'audio') return <audio controls src={source} />;
  return (
    <a className="button small" href={source} download={uri?.split('/').at(-1) ?? 'result'}>
      <Download /> Download {mimeType}
    </a>
  );
}

function ResourceLink({ name, uri }: { name: string; uri: string }) {
  const open = use(OpenResource);
  return (
    <p className="source">
      <button className="button small" onClick={() => open(uri)}>
        <Link /> Open {name}
      </button>
      <OutsideLink to={uri}>{uri}</OutsideLink>
    </p>
  );
}

interface Props {
  block: ContentBlock;
  /** Whether a text block is known to be Markdown. A resource's type says that for it. */
  markdown?: boolean;
  /** Leaves out its text, which is shown elsewhere. */
  withoutText?: boolean;
}

/** One part of a result. */
export function Block({ block, markdown, withoutText }: Props) {
  const text = withoutText ? undefined : textIn(block);
  if (block.type === 'text') return text && <Text text={text} markdown={markdown} />;
  if (block.type === 'image' || block.type === 'audio')
    return <Bytes data={block.data} mimeType={block.mimeType} />;
  if (block.type === 'resource_link')
    return <ResourceLink name={block.title ?? block.name} uri={block.uri} />;
  const { resource } = block;
  const { uri, mimeType } = resource;
  return (
    <>
      <p className="source">{uri}</p>
      {'blob' in resource && <Bytes data={resource.blob} mimeType={mimeType} uri={uri} />}
      {text && <Text text={text} markdown={/^text\/markdown/i.test(mimeType ?? '')} />}
    </>
  );
}
