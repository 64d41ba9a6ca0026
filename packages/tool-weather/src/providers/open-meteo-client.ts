import { HttpClient, OutboundError, type RequestOptions } from '@plugdeck/core/outbound';
import * as z from 'zod';
import type { Settings } from '../config.ts';

const refusal = z.object({ reason: z.string() });

/** Requests to Open-Meteo's hosts. A refusal carries the service's own reason. */
export function openMeteoClient(service: string, concurrency: number, { env, apiKey }: Settings) {
  const http = new HttpClient({
    service,
    env,
    secrets: [apiKey],
    concurrency: apiKey ? 6 : concurrency,
    // Short, so that the second provider still has time.
    timeoutMs: 4000,
    retries: 1,
  });
  return {
    close: () => http.close(),
    async get<Schema extends z.ZodType>(url: string, schema: Schema, options: RequestOptions) {
      try {
        return await http.json(url, schema, options);
      } catch (error) {
        if (!(error instanceof OutboundError)) throw error;
        const reason = error.reply?.tryJson(refusal)?.reason.slice(0, 200).replace(/\.$/, '');
        if (!reason) throw error;
        throw new OutboundError('status', `${error.message} It says: ${reason}.`, error.reply);
      }
    },
  };
}
