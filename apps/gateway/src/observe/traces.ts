import { SpanKind, SpanStatusCode, context, propagation, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import {
  CompositePropagator,
  W3CBaggagePropagator,
  W3CTraceContextPropagator,
} from '@opentelemetry/core';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BatchSpanProcessor, TracerProvider, type ReadableSpan } from '@opentelemetry/sdk-trace';
import { type Middleware, messageOf } from '@plugdeck/core';
import { type Kernel, type Secrets, Unanswered } from '@plugdeck/core/host';

// URIs and error messages may hold secrets, and a collector is one more log.
function redact({ attributes, status, events }: ReadableSpan, secrets: Secrets) {
  for (const fields of [attributes, status, ...events.map((one) => one.attributes ?? {})]) {
    for (const [key, value] of Object.entries(fields)) {
      if (typeof value === 'string') Reflect.set(fields, key, secrets.redact(value));
    }
  }
}

// Upstreams are not called through the SDK's client. They get a call's `_meta`, so it names this span.
const traceUpstream: Middleware = ({ entry, call }, next) => {
  if (!Reflect.get(entry, 'relay')) return next();
  const options = { kind: SpanKind.CLIENT, attributes: { 'peer.service': entry.plugin } };
  return trace
    .getTracer('plugdeck')
    .startActiveSpan(`upstream ${entry.plugin}`, options, async (span) => {
      propagation.inject(context.active(), call.meta);
      try {
        const result = await next();
        if (result.isError === true) span.setStatus({ code: SpanStatusCode.ERROR });
        return result;
      } catch (error) {
        if (error instanceof Unanswered) throw error;
        span.setStatus({ code: SpanStatusCode.ERROR, message: messageOf(error) });
        throw error;
      } finally {
        span.end();
      }
    });
};

/** Registers an OpenTelemetry SDK that exports over OTLP/HTTP. Returns how to flush and stop it. */
export function startTraces(kernel: Kernel): () => Promise<void> {
  const { env, info, log, secrets } = kernel;
  // Often set for a whole cluster, so it must not stop the gateway.
  if ((env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || env.OTEL_EXPORTER_OTLP_PROTOCOL) === 'grpc') {
    log.warn("Traces go out as OTLP over HTTP, not gRPC. Use the collector's HTTP port (4318).");
  }
  const resource = resourceFromAttributes({
    'service.name': info.name,
    'service.version': info.version,
    'service.instance.id': kernel.handles.owner,
  }).merge(detectResources({ detectors: [envDetector] }));
  const nothing = async () => {};
  const provider = new TracerProvider({
    resource,
    spanProcessors: [
      {
        onStart() {},
        onEnd: (span) => redact(span, secrets),
        forceFlush: nothing,
        shutdown: nothing,
      },
      new BatchSpanProcessor({ exporter: new OTLPTraceExporter({ timeoutMillis: 3000 }) }),
    ],
  });
  trace.setGlobalTracerProvider(provider);
  context.setGlobalContextManager(new AsyncLocalStorageContextManager());
  const propagators = [new W3CTraceContextPropagator(), new W3CBaggagePropagator()];
  propagation.setGlobalPropagator(new CompositePropagator({ propagators }));
  kernel.middleware.add(traceUpstream);
  return () =>
    provider
      .shutdown()
      .catch((error: unknown) => log.warn(`Traces were lost. ${messageOf(error)}`));
}
