import { Store } from './store.ts';

/** Where the user is: `#/tools/echo` is the page `tools` with the item `echo`. */
export interface Route {
  page: string;
  item?: string;
}

function read(): Route {
  const [, page = '', item] = location.hash.split('/');
  try {
    return { page, item: item && decodeURIComponent(item) };
  } catch {
    return { page, item };
  }
}

/** The route in the address bar. */
export const route = new Store(read());
addEventListener('hashchange', () => route.set(read()));

/** The link to a page, or to an item on it. */
export const href = (page: string, item?: string): string =>
  item === undefined ? `#/${page}` : `#/${page}/${encodeURIComponent(item)}`;
