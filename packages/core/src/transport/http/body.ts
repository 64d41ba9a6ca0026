import type { IncomingMessage } from 'node:http';
import { isJsonContentType } from '@modelcontextprotocol/server';
import type { Limits } from '../../kernel/limits.ts';
import { tooLarge } from '../message.ts';
import { HttpError } from './respond.ts';

/** One request header. */
export function header(request: IncomingMessage, name: string): string | undefined {
  const value = request.headers[name];
  return Array.isArray(value) ? value.join(', ') : value;
}

/** The bytes of a request's JSON body, within the limit on size. */
export function readBody(request: IncomingMessage, limits: Limits): Promise<Buffer> {
  const type = request.headers['content-type'];
  if (type !== 'application/json' && !isJsonContentType(type ?? null)) {
    throw new HttpError(415, 'Content-Type must be application/json.');
  }
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    // The rest is read and dropped: closing on a client that is still sending would lose the answer.
    const refuse = () => {
      request.off('data', keep).resume();
      reject(new HttpError(413, tooLarge(limits).message));
    };
    const keep = (chunk: Buffer) => {
      if ((size += chunk.length) > limits.messageBytes) refuse();
      else chunks.push(chunk);
    };
    if (Number(request.headers['content-length']) > limits.messageBytes) return refuse();
    request.on('data', keep).on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', () => reject(new HttpError(400, 'The request was cut short.')));
  });
}
