import { OutboundError } from '@plugdeck/core/outbound';
import { HOUR } from '../zone.ts';

/** The error for an answer that parses but cannot be used. */
export const unusable = (service: string, why: string) =>
  new OutboundError('format', `${service} sent ${why}.`);

/** Refuses data that is too far from the present to be called current. */
export function requireFresh(service: string, at: number, maxHours = 2): void {
  if (Math.abs(Date.now() - at) <= maxHours * HOUR) return;
  const when = `${new Date(at).toISOString().slice(0, 16)}Z`;
  throw unusable(service, `data for ${when}, which is not now by this machine's clock`);
}
