import { Activity } from 'lucide-react';
import { memo, useEffect, useState } from 'react';
import { clock, duration, messageOf } from '../format.ts';
import type { RecentCall } from '../gateway/api.ts';
import type { Connection } from '../gateway/connection.ts';
import { whileVisible } from '../gateway/while-visible.ts';
import { Badge, type Tone } from '../ui/badge.tsx';
import { Empty } from '../ui/empty.tsx';
import { Page } from '../ui/page.tsx';
import { Segments } from '../ui/segments.tsx';

const KEPT = 200;
const OUTCOMES: Record<RecentCall['outcome'], [label: string, Tone]> = {
  ok: ['Done', 'good'],
  asked: ['Asked a question', 'idle'],
  cancelled: ['Cancelled', 'idle'],
  error: ['Error', 'bad'],
  timeout: ['Timed out', 'bad'],
  refused: ['Refused', 'warn'],
  denied: ['Denied', 'warn'],
  unknown: ['Not found', 'warn'],
};

type Numbered = RecentCall & { id: number };

const isProblem = ({ outcome }: RecentCall) => ['bad', 'warn'].includes(OUTCOMES[outcome][1]);

function useCalls({ api }: Connection) {
  const [state, setState] = useState<{ calls?: Numbered[]; error?: string }>({});
  useEffect(() => {
    let id = 0;
    async function follow(signal: AbortSignal) {
      let calls: Numbered[] = [];
      for await (const batch of api.activity(signal)) {
        calls = [...batch.map((call) => ({ ...call, id: id++ })).reverse(), ...calls].slice(
          0,
          KEPT,
        );
        setState({ calls });
      }
    }
    return whileVisible(follow, (error) =>
      setState((old) => ({ ...old, error: messageOf(error) })),
    );
  }, [api]);
  return state;
}

const Row = memo(({ call, showCaller }: { call: RecentCall; showCaller: boolean }) => {
  const [label, tone] = OUTCOMES[call.outcome];
  return (
    <tr>
      <td className="quiet">{clock(call.at)}</td>
      <td className="grow">
        {call.name && <code>{call.name}</code>}{' '}
        {(call.kind !== 'tool' || !call.name) && <Badge>{call.kind}</Badge>}
      </td>
      <td className="quiet wide-only">{call.plugin}</td>
      {showCaller && <td className="wide-only">{call.caller}</td>}
      <td>
        <Badge tone={tone}>{label}</Badge>
      </td>
      <td className="end">{duration(call.ms)}</td>
    </tr>
  );
});

/** Recent calls, newest first, as they end. */
export function ActivityPage({ connection }: { connection: Connection }) {
  const { calls, error } = useCalls(connection);
  const [filter, setFilter] = useState('All');
  const { admin, caller } = connection.session;
  const showCaller = admin && caller !== undefined;
  const shown = filter === 'All' ? calls : calls?.filter(isProblem);
  return (
    <Page
      title="Activity"
      lead={`${admin ? 'Every client’s' : 'Your'} latest calls, as they end. Arguments and results are not kept.`}
      error={error}
      action={
        <Segments label="Show" options={['All', 'Problems']} value={filter} onChange={setFilter} />
      }
    >
      <div className="card ledger" tabIndex={0} role="region" aria-label="Recent calls">
        <table>
          <thead>
            <tr>
              <th>Time</th>
              <th>Call</th>
              <th className="wide-only">Plugin</th>
              {showCaller && <th className="wide-only">Caller</th>}
              <th>Outcome</th>
              <th className="end">Duration</th>
            </tr>
          </thead>
          <tbody>
            {shown?.map((call) => (
              <Row key={call.id} call={call} showCaller={showCaller} />
            ))}
          </tbody>
        </table>
        {shown?.length === 0 && (
          <Empty icon={<Activity />} title={filter === 'All' ? 'No calls yet' : 'No problems'}>
            Run a tool here or from a client, and it shows up at once.
          </Empty>
        )}
      </div>
    </Page>
  );
}
