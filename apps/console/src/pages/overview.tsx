import { HeartPulse, Unplug } from 'lucide-react';
import { useEffect, useState } from 'react';
import { duration, messageOf } from '../format.ts';
import type { Part, Status } from '../gateway/api.ts';
import type { Connection } from '../gateway/connection.ts';
import { whileVisible } from '../gateway/while-visible.ts';
import { useStore } from '../store.ts';
import { Empty } from '../ui/empty.tsx';
import { Page } from '../ui/page.tsx';
import { PartRow, needsAttention } from './part-row.tsx';

function Figures({ status: { parts, uptimeSeconds } }: { status: Status }) {
  const total = (of: (part: Part) => number) =>
    parts.reduce((sum, part) => sum + of(part), 0).toLocaleString();
  const figures = {
    Tools: total(({ entries }) => entries.tool),
    Calls: total(({ calls }) => calls),
    'Need attention': total((part) => Number(needsAttention(part))),
    Uptime: uptimeSeconds < 60 ? '< 1 min' : duration(uptimeSeconds * 1000),
  };
  return (
    <dl className="figures">
      {Object.entries(figures).map(([label, figure]) => (
        <div key={label} className="card">
          <dt>{label}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

function Parts({ title, parts, none }: { title: string; parts: Part[]; none: string }) {
  return (
    <section className="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
      </header>
      {parts.length === 0 && <p className="card-body help">{none}</p>}
      <ul>
        {parts.map((part, at) => (
          <PartRow key={at} part={part} />
        ))}
      </ul>
    </section>
  );
}

/** Plugins and upstream servers with their health. Checks run only when the user asks. */
export function OverviewPage({ connection }: { connection: Connection }) {
  const { api } = connection;
  const silent = useStore(connection.silentSince) !== undefined;
  const [{ status, error }, setState] = useState<{ status?: Status; error?: string }>({});
  const [checking, setChecking] = useState(false);
  const show = (next: Status) => setState({ status: next });
  const fail = (cause: unknown) => setState({ error: messageOf(cause) });
  useEffect(() => whileVisible((signal) => api.status(signal).then(show), fail), [api]);

  function check() {
    if (checking) return;
    setChecking(true);
    void api
      .check()
      .then(show, fail)
      .finally(() => setChecking(false));
  }

  const ofKind = (kind: Part['kind']) => status?.parts.filter((part) => part.kind === kind) ?? [];
  return (
    <Page
      title="Overview"
      lead="What this gateway serves, and how each part is doing."
      error={silent ? undefined : error}
      action={
        <button
          className="button"
          title="Each plugin tries the databases and services that it uses."
          aria-disabled={checking}
          onClick={check}
        >
          <HeartPulse /> {checking ? 'Checking…' : 'Run health checks'}
        </button>
      }
    >
      {silent && (
        <Empty icon={<Unplug />} title="Nothing is known right now">
          The figures return when the gateway does.
        </Empty>
      )}
      {status && !silent && (
        <>
          <Figures status={status} />
          <Parts
            title="Plugins"
            parts={ofKind('plugin')}
            none="None. Turn some on under “plugins” in the config."
          />
          <Parts
            title="Upstream servers"
            parts={ofKind('upstream')}
            none="None. Add other MCP servers under “mcpServers” in the config, and their tools appear here."
          />
        </>
      )}
    </Page>
  );
}
