// A view has its server's tool names in its code, and nothing in a call says which view made it. So
// where two servers have one name, only the page itself can tell them apart.

// It stands in for `window.parent`, to which a view posts, and as the source of the host's messages.
const SCRIPT = `(pairs) => {
  const names = new Map(pairs);
  const host = parent;
  const standIn = {
    postMessage(message, ...rest) {
      const name = message?.method === 'tools/call' && names.get(message.params?.name);
      host.postMessage(name ? { ...message, params: { ...message.params, name } } : message, ...rest);
    },
  };
  window.parent = standIn;
  addEventListener('message', (event) => {
    if (event.source === host) Object.defineProperty(event, 'source', { value: standIn });
  }, true);
}`;

/** A view whose calls of these tools go out under other names. */
export function withRenamedCalls(html: string, names: Map<string, string>): string {
  const pairs = JSON.stringify([...names]).replaceAll('<', '\\u003c');
  return `<!doctype html><meta charset="utf-8"><script>(${SCRIPT})(${pairs})</script>${html.replace(/^\uFEFF/, '')}`;
}
