import { Hourglass } from 'lucide-react';
import { useEffect, useState } from 'react';
import { duration, messageOf } from '../format.ts';
import type { ListedTask } from '../gateway/api.ts';
import type { Connection } from '../gateway/connection.ts';
import { whileVisible } from '../gateway/while-visible.ts';
import { useStore } from '../store.ts';
import { Badge } from '../ui/badge.tsx';
import { Empty } from '../ui/empty.tsx';
import { Page } from '../ui/page.tsx';

function Row(props: { task: ListedTask; showCaller: boolean; onCancel: () => void }) {
  const { tool, caller, statusMessage, asking, ms } = props.task;
  return (
    <tr>
      <td className="grow">
        <code>{tool}</code>{' '}
        {asking ? (
          <Badge tone="warn">Waits for an answer</Badge>
        ) : (
          <span className="quiet">{statusMessage}</span>
        )}
      </td>
      {props.showCaller && (
        <td className="who" title={caller}>
          {caller}
        </td>
      )}
      <td className="end">{duration(ms)}</td>
      <td className="outcome-cell">
        <button className="button" aria-label={`Cancel ${tool}`} onClick={props.onCancel}>
          Cancel
        </button>
      </td>
    </tr>
  );
}

/** The tasks that have not ended, oldest first. */
export function TasksPage({ connection }: { connection: Connection }) {
  const { api } = connection;
  const { admin, caller } = useStore(connection.session);
  const [{ tasks, error }, setState] = useState<{ tasks?: ListedTask[]; error?: string }>({});
  // Another replica's task stays listed until that replica's next heartbeat.
  const [cancelled, setCancelled] = useState<string[]>([]);
  const [refusal, setRefusal] = useState<string>();
  useEffect(
    () =>
      whileVisible(
        async (signal) => setState({ tasks: await api.tasks(signal) }),
        (cause) => setState({ error: messageOf(cause) }),
      ),
    [api],
  );

  function cancel({ taskId, tool }: ListedTask) {
    if (!confirm(`Cancel ${tool}? What it has changed so far stays changed.`)) return;
    setRefusal(undefined);
    api.cancelTask(taskId).then(
      () => setCancelled((ids) => [...ids, taskId]),
      (cause: unknown) => setRefusal(messageOf(cause)),
    );
  }

  const showCaller = admin && caller !== undefined;
  const shown = tasks?.filter(({ taskId }) => !cancelled.includes(taskId));
  return (
    <Page
      title="Tasks"
      lead={`${admin ? 'Every client’s' : 'Your'} long calls that are still running.`}
      error={error ?? refusal}
    >
      <div className="card ledger" tabIndex={0} role="region" aria-label="Running tasks">
        <table>
          <thead>
            <tr>
              <th>Task</th>
              {showCaller && <th>Caller</th>}
              <th className="end">Task’s age</th>
              <th>Action</th>
            </tr>
          </thead>
          <tbody>
            {shown?.map((task) => (
              <Row
                key={task.taskId}
                task={task}
                showCaller={showCaller}
                onCancel={() => cancel(task)}
              />
            ))}
          </tbody>
        </table>
        {shown?.length === 0 && (
          <Empty icon={<Hourglass />} title="No running tasks">
            A long call from a client that takes tasks shows up here until it ends.
          </Empty>
        )}
      </div>
    </Page>
  );
}
