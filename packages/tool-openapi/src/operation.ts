// What the worker makes of a spec: plain data, with every version's differences gone.
import type { Effect, JsonSchema } from '@plugdeck/core';

/** How a value is written as text. */
export interface Encoding {
  /** One of OpenAPI's styles, or `tabDelimited` for Swagger's `tsv`. Absent with `mediaType`. */
  style?: string;
  explode?: boolean;
  allowReserved?: boolean;
  mediaType?: string;
}

/** A value that goes in the path, query, a header or a cookie. */
export interface Parameter extends Encoding {
  name: string;
  in: string;
  /** The tool's argument that holds it. */
  argument: string;
}

/** A place where the API wants a key. The config fills it, never an argument. */
export interface Credential {
  name: string;
  /** `header`, `query`, `cookie` or `form`. */
  in: string;
  required: boolean;
}

/** The request body, which the argument `body` holds. */
export interface Body {
  kind: 'json' | 'form' | 'multipart' | 'text' | 'file';
  mediaType: string;
  /** A form's fields, in the spec's order. */
  fields: (Encoding & { name: string; isFile: boolean })[];
}

/** One operation, ready to be a tool. */
export interface Operation {
  name: string;
  title?: string;
  description: string;
  keywords: string;
  effect: Effect;
  inputSchema: JsonSchema;
  method: string;
  /** From the origin on, with `{variables}`. */
  path: string;
  /** What every call's query starts with. */
  query: string;
  parameters: Parameter[];
  credentials: Credential[];
  body?: Body;
  accept: string;
  /** The headers that the spec promises in a good answer. */
  answerHeaders: string[];
}

/** All that one spec gives. */
export interface Compiled {
  /** The base URL of its calls. */
  url: string;
  /** Each `Operation` as JSON, so that the server can take in thousands a few at a time. */
  operations: string[];
  /** How many more `write` would serve. */
  withheld: number;
  /** Operations that cannot be served, and patterns that match nothing, each with its cause. */
  problems: string[];
}

/** Whether a media type is one JSON document. */
export const isJson = (mediaType: string) => /^[^;]*[/+]json\s*(?:;|$)/i.test(mediaType);

/** Whether a media type is text of any kind. */
export const isText = (mediaType: string) =>
  /^text\/|^[^;]*[/+.-](?:(?:nd)?json(?:l|lines|-seq)?|xml|yaml|csv|javascript|graphql|sql|urlencoded)\s*(?:;|$)/i.test(
    mediaType,
  );
