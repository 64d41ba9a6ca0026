import type { ContentBlock } from '@modelcontextprotocol/client';
import { Download, Link } from 'lucide-react';
import { parseExactly } from '../json.ts';
import { PlainText } from '../ui/plain-text.tsx';
import { DataView } from './data-view.tsx';
import { Markdown, OutsideLink, looksLikeMarkdown } from './markdown.tsx';

function jsonIn(text: string) {
  try {
    return /^\s*[[{]/.test(text) ? parseExactly(text) : undefined;
  } catch {
    return undefined;
  }
}

function Text({ text, mimeType }: { text: string; mimeType?: string }) {
  const data = jsonIn(text);
  if (data) return <DataView value={data} />;
  const markdown = mimeType ? mimeType.startsWith('text/markdown') : looksLikeMarkdown(text);
  return markdown ? <Markdown text={text} /> : <PlainText text={text} />;
}

// An SVG in an <img> runs no script and loads nothing.
function Bytes({ data, mimeType = '', uri }: { data: string; mimeType?: string; uri?: string }) {
  const [type, family] = /^(image|audio)\/[\w.+-]+/.exec(mimeType) ?? [];
  const source = `data:${type ?? 'application/octet-stream'};base64,${data}`;
  if (family === 'image')
    return <img className="picture" src={source} alt="Picture in the result" />;
  if (family === 'audio') return <audio controls src={source} />;
  return (
    <a className="button" href={source} download={uri?.split('/').at(-1) ?? 'result'}>
      <Download /> Download {mimeType}
    </a>
  );
}

/** One part of a result. */
export function Block({ block }: { block: ContentBlock }) {
  if (block.type === 'text') return <Text text={block.text} />;
  if (block.type === 'image' || block.type === 'audio')
    return <Bytes data={block.data} mimeType={block.mimeType} />;
  if (block.type === 'resource_link') {
    return (
      <p className="source">
        <Link /> {block.title ?? block.name} <OutsideLink to={block.uri}>{block.uri}</OutsideLink>
      </p>
    );
  }
  const { resource } = block;
  return (
    <>
      <p className="source">{resource.uri}</p>
      {'text' in resource ? (
        <Text text={resource.text} mimeType={resource.mimeType} />
      ) : (
        <Bytes data={resource.blob} mimeType={resource.mimeType} uri={resource.uri} />
      )}
    </>
  );
}
