#!/usr/bin/env node
// From Node 22.8 on, this keeps compiled code between starts. It covers only what loads after it.
const modules: object & { enableCompileCache?(): unknown } =
  process.getBuiltinModule('node:module');
modules.enableCompileCache?.();

await (await import('./main.js')).run();
