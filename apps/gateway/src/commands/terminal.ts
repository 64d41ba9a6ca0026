import { stripVTControlCharacters } from 'node:util';
import {
  LOCAL_CALLER,
  Promotion,
  type RequestContext,
  type Kernel,
  type Request,
  type Secrets,
  reserveStdout,
} from '@plugdeck/core/host';
import { type GatewayFlags, openGateway } from '../gateway.ts';

/** The flags of `list`, `call`, `read` and `prompt`. */
export interface RequestFlags extends GatewayFlags {
  json?: boolean;
}

// A tool's text comes from anywhere, and must not drive the terminal.
const inert = (text: string) => stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '');

/** Prints a command's result on stdout. */
export function print(text: string): void {
  const shown = process.stdout.isTTY ? inert(text) : text;
  reserveStdout().write(shown.endsWith('\n') ? shown : `${shown}\n`);
}

/** Prints on stderr what is not the result. */
export function tell(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}

// Progress on a quick call is only noise.
const QUIET_MS = 500;
// Longer than serving waits, for here a late server gets no second chance.
const UPSTREAM_MS = 15_000;

/**
 * Runs `work` on the configured plugins, as the person at the terminal. Ctrl+C cancels it.
 * It waits for no more upstreams than it takes to find what is `wanted`.
 */
export async function atTerminal(
  flags: GatewayFlags,
  secrets: Secrets,
  work: (kernel: Kernel, context: RequestContext) => Promise<void>,
  wanted?: Pick<Request, 'kind' | 'target'>,
): Promise<void> {
  const has = ({ catalog }: Kernel) => Boolean(wanted && catalog.find(wanted.kind, wanted.target));
  const { kernel, upstreams } = await openGateway(flags, secrets, { wanted });
  await upstreams.started(UPSTREAM_MS, () => has(kernel));
  for (const { name, state } of upstreams.status()) {
    if (state === 'starting' && !has(kernel)) tell(`The server "${name}" has not answered yet.`);
  }
  const announceTask = (tool: string) => {
    tell(
      `${tool} goes on as a task, for ${kernel.limits.taskSeconds} s at most. Ctrl+C cancels it.`,
    );
    return true;
  };
  let lastShown = performance.now();
  try {
    await work(kernel, {
      caller: LOCAL_CALLER,
      meta: {},
      can: () => false,
      task: wanted?.kind === 'tool' ? new Promotion(kernel.limits, announceTask) : undefined,
      onCancel: (cancel) => process.setMaxListeners(0).once('SIGINT', cancel),
      log: (level, data) => {
        if (level !== 'debug') tell(`${level}: ${JSON.stringify(data, secrets.replacer)}`);
      },
      progress(done, total, message = '') {
        if (performance.now() - lastShown < QUIET_MS) return;
        lastShown = performance.now();
        tell(`[${done}${total === undefined ? '' : `/${total}`}] ${message}`.trim());
      },
    });
  } finally {
    await kernel.close();
  }
}
