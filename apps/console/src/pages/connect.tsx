import { useState } from 'react';
import type { Connection } from '../gateway/connection.ts';
import { loader } from '../gateway/loader.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { Page } from '../ui/page.tsx';
import { Segments } from '../ui/segments.tsx';

const useSetup = loader(({ api }) => api.setup());

/** The gateway's address, and what to paste into each client. */
export function ConnectPage({ connection }: { connection: Connection }) {
  const { value: setup, error } = useSetup(connection);
  const [picked, setPicked] = useState<string>();
  const snippet = setup?.snippets.find(({ title }) => title === picked) ?? setup?.snippets[0];
  return (
    <Page
      title="Connect a client"
      lead="Give any MCP client the tools of this gateway."
      error={error}
    >
      {setup && snippet && (
        <>
          <section className="card endpoint" aria-label="Endpoint">
            <div>
              <h2>Streamable HTTP endpoint</h2>
              <code>{setup.url}</code>
            </div>
            <CopyButton text={() => setup.url} />
          </section>
          <Segments
            label="Client"
            options={setup.snippets.map(({ title }) => title)}
            value={snippet.title}
            onChange={setPicked}
          />
          <section className="card snippet" aria-label="Snippet">
            <header>
              <h2>
                Add to <code>{snippet.file}</code>
              </h2>
              <CopyButton text={() => snippet.text} />
            </header>
            <pre tabIndex={0}>{snippet.text}</pre>
            {snippet.note && <p>{snippet.note}</p>}
          </section>
        </>
      )}
    </Page>
  );
}
