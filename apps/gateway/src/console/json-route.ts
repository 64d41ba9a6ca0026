import type { IncomingMessage } from 'node:http';
import type { Caller } from '@plugdeck/core';
import { type Route, sendJson } from '@plugdeck/core/host';

const API = '/console/api/';

/** A request's path and query. */
export const urlOf = (request: IncomingMessage) => new URL(request.url ?? '/', 'http://localhost');

/** One of the page's own routes. */
export const route = (method: string, name: string, handle: Route['handle']): Route => ({
  path: API + name,
  methods: [method],
  handle,
});

/** The same, for an answer in JSON. */
export const json = (
  method: string,
  name: string,
  answer: (caller: Caller, request: IncomingMessage) => unknown,
) =>
  route(method, name, async (request, response, caller) =>
    sendJson(response, 200, await answer(caller, request), { 'cache-control': 'no-store' }),
  );
