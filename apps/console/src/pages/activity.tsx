import { Activity } from 'lucide-react';
import { memo, useEffect, useState } from 'react';
import { clock, duration, messageOf } from '../format.ts';
import type { RecentCall } from '../gateway/api.ts';
import type { Connection } from '../gateway/connection.ts';
import { whileVisible } from '../gateway/while-visible.ts';
import { useStore } from '../store.ts';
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

const FILTERS = ['All', 'Problems'] as const;

/** The calls that each filter shows, newest first. */
type Lists = Record<(typeof FILTERS)[number], RecentCall[]>;

const withNewer = (calls: RecentCall[], newer: RecentCall[]) =>
  [...newer.toReversed(), ...calls].slice(0, KEPT);

function useCalls({ api }: Connection) {
  const [state, setState] = useState<{ lists?: Lists; error?: string }>({});
  useEffect(() => {
    async function follow(signal: AbortSignal) {
      let lists: Lists = { All: [], Problems: [] };
      for await (const batch of api.activity(signal)) {
        const problems = batch.filter(({ problem }) => problem);
        lists = { All: withNewer(lists.All, batch), Problems: withNewer(lists.Problems, problems) };
        setState({ lists });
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
      {showCaller && (
        <td className="who" title={call.caller}>
          {call.caller}
        </td>
      )}
      <td className="outcome-cell">
        <Badge tone={tone}>{label}</Badge>
      </td>
      <td className="end">{duration(call.ms)}</td>
    </tr>
  );
});

/** Recent calls, newest first, as they end. */
export function ActivityPage({ connection }: { connection: Connection }) {
  const { lists, error } = useCalls(connection);
  const [filter, setFilter] = useState<keyof Lists>('All');
  const { admin, caller } = useStore(connection.session);
  const showCaller = admin && caller !== undefined;
  const shown = lists?.[filter];
  return (
    <Page
      title="Activity"
      lead={`${admin ? 'Every client’s' : 'Your'} latest calls, as they end. Arguments and results are not kept.`}
      error={error}
      action={<Segments label="Show" options={FILTERS} value={filter} onChange={setFilter} />}
    >
      <div className="card ledger" tabIndex={0} role="region" aria-label="Recent calls">
        <table>
          <thead>
            <tr>
              <th>Time</th>
              <th>Call</th>
              <th className="wide-only">Plugin</th>
              {showCaller && <th>Caller</th>}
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
          <Empty
            icon={<Activity />}
            title={filter === 'All' ? 'No recent calls' : 'No recent problems'}
          >
            {filter === 'All'
              ? 'Run a tool here or from a client, and it shows up at once.'
              : 'A call that fails or is refused shows up here.'}
          </Empty>
        )}
      </div>
    </Page>
  );
}
