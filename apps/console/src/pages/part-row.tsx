import { Check, Puzzle, Server, X } from 'lucide-react';
import { clock, counted } from '../format.ts';
import type { Part } from '../gateway/api.ts';
import { Badge } from '../ui/badge.tsx';

/** Whether it is down, or failed its last health check. */
export const needsAttention = ({ state, checked }: Part): boolean =>
  state === 'down' || (checked?.findings.some(({ ok }) => !ok) ?? false);

// Only a check that ran and passed earns the word "healthy".
function Health({ part }: { part: Part }) {
  const { kind, state, checked } = part;
  if (state === 'down')
    return <Badge tone="bad">{kind === 'plugin' ? 'Not loaded' : 'Down'}</Badge>;
  if (state === 'starting') return <Badge tone="busy">Connecting</Badge>;
  if (needsAttention(part)) return <Badge tone="warn">Check failed</Badge>;
  if (state === 'disabled') return <Badge tone="idle">Turned off</Badge>;
  if (part.isolated) return <Badge tone="idle">Per caller</Badge>;
  if (kind === 'upstream') return <Badge tone="good">Connected</Badge>;
  if (checked) return <Badge tone="good">Healthy</Badge>;
  return <Badge tone="idle">Loaded</Badge>;
}

// An error that the part has recovered from is history: it is not red, and needs no fix.
function LastError({ error, current }: { error: Required<Part>['lastError']; current: boolean }) {
  const { message, at, fix, stderr } = error;
  return (
    <div className="last-error" data-current={current}>
      <strong>Last error{at !== undefined && `, ${clock(at)}`}</strong>
      {message} {current && fix && <em>{fix}</em>}
      {stderr && (
        <details open={current}>
          <summary>The end of its stderr</summary>
          <pre>{stderr}</pre>
        </details>
      )}
    </div>
  );
}

/** A plugin or an upstream server: its state, use, last error and health findings. */
export function PartRow({ part }: { part: Part }) {
  const { name, kind, transport, entries, calls, failures, lastError, checked } = part;
  const offers = part.isolated
    ? ['Starts for each caller', `${part.isolated.running.toLocaleString()} running`]
    : Object.entries(entries).flatMap(([noun, count]) => (count ? counted(count, noun) : []));
  return (
    <li className="part-row" aria-label={name}>
      <span className="tile">{kind === 'plugin' ? <Puzzle /> : <Server />}</span>
      <div>
        <h3>
          {name} {transport && <Badge>{transport}</Badge>}
        </h3>
        <p className="help">{offers.join(' · ') || 'No tools, resources or prompts'}</p>
      </div>
      <p className="help wide-only">
        {counted(calls, 'call')}
        {failures > 0 && `, ${failures.toLocaleString()} failed`}
      </p>
      <Health part={part} />
      <div className="findings">
        {lastError && <LastError error={lastError} current={part.state === 'down'} />}
        {checked?.findings.map(({ ok, message, fix }, at) => (
          <p key={at} className="finding" data-ok={ok}>
            {ok ? <Check aria-label="Passed" /> : <X aria-label="Failed" />}
            <span>
              {message} {fix && <em>{fix}</em>}
            </span>
          </p>
        ))}
        {checked && <p className="help">Checked at {clock(checked.at)}</p>}
      </div>
    </li>
  );
}
