import type { Kernel } from '@plugdeck/core/host';
import type { Config } from '../config.ts';
import { auditFile } from './audit-file.ts';
import { Audit } from './audit.ts';

/** Whether OpenTelemetry's own variables name a collector for traces. */
export const wantsTraces = (env: Kernel['env']): boolean =>
  Boolean(env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || env.OTEL_EXPORTER_OTLP_ENDPOINT) &&
  env.OTEL_SDK_DISABLED?.toLowerCase() !== 'true' &&
  env.OTEL_TRACES_EXPORTER?.toLowerCase() !== 'none';

/** Starts the audit log and traces. `stop` writes out what they still hold. */
export async function startObserving(kernel: Kernel, settings: Config['log']) {
  const { auditFile: path } = settings;
  const write =
    settings.audit && path ? auditFile(kernel.resolvePath(path), kernel.log) : undefined;
  const audit = settings.audit ? new Audit(kernel.secrets, settings.arguments, write) : undefined;
  if (audit) {
    kernel.callListeners.add(audit.call);
    process.on('exit', audit.flush);
  }
  const stopTraces = kernel.traced ? (await import('./traces.ts')).startTraces(kernel) : undefined;
  return {
    audit,
    async stop() {
      audit?.flush();
      await stopTraces?.();
    },
  };
}
