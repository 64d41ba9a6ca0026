import type { Call } from '@plugdeck/core';

/** Whose work a request or a job is, so that callers take turns, and what cancels it. */
export type Owner = Pick<Call, 'signal'> & Partial<Pick<Call, 'caller'>>;
