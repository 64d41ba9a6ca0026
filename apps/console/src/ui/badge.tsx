import type { ReactNode } from 'react';

/** What a badge's colour says. */
export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'idle';

/** A short label. With a tone it shows a state. */
export const Badge = ({ tone, children }: { tone?: Tone; children: ReactNode }) => (
  <span className="badge" data-tone={tone}>
    {children}
  </span>
);
