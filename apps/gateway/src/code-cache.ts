// Compiling the start-up code takes a quarter of the time to the first tool list, and clients start a
// server often. Node's own compile cache needs Node 22.8 and leaves out functions compiled on first
// call, so the build turns that code into a script (scripts/start-up-chunk.ts), and V8's cache of it
// is kept beside it: whoever may write there may change the code too.

// Importing these as modules would load all of their lazy parts.
const fs = process.getBuiltinModule('node:fs');
const { Script } = process.getBuiltinModule('node:vm');

// By then a client has listed the tools, and V8 has not yet dropped code that ran only once.
const WARM_MS = 1000;

let unsaved: { script: InstanceType<typeof Script>; file: URL } | undefined;

/** Evaluates a script, from its cache if there is one that V8 accepts. */
export function runCached(source: URL): unknown {
  const file = new URL(`${source.href}.${process.version}-${process.arch}.cache`);
  const script = new Script(fs.readFileSync(source, 'latin1'), {
    filename: source.href,
    cachedData: fs.existsSync(file) ? fs.readFileSync(file) : undefined,
  });
  if (script.cachedDataRejected !== false) unsaved = { script, file };
  return script.runInThisContext();
}

/** Saves the cache once the code for serving has run. */
export function saveCodeCacheSoon(): void {
  if (!unsaved) return;
  setTimeout(save, WARM_MS).unref();
  process.once('exit', save);
}

function save() {
  if (!unsaved) return;
  const { script, file } = unsaved;
  unsaved = undefined;
  const partial = new URL(`${file.href}.${process.pid}.cache`);
  try {
    // Readable by all, whatever the umask: another user may start the same install.
    fs.writeFileSync(partial, script.createCachedData(), { flush: true });
    fs.chmodSync(partial, 0o644);
    fs.renameSync(partial, file);
  } catch {
    // A read-only install compiles at each start.
  }
}
