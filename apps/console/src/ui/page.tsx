import type { ReactNode } from 'react';

interface Props {
  title: string;
  lead: string;
  action?: ReactNode;
  /** Why the page's data did not load. */
  error?: string;
  children: ReactNode;
}

/** A page of one column, under its heading. */
export const Page = ({ title, lead, action, error, children }: Props) => (
  <div className="page">
    <header className="page-head">
      <div>
        <h1>{title}</h1>
        <p>{lead}</p>
      </div>
      {action}
    </header>
    {error && (
      <p className="failure" role="alert">
        {error}
      </p>
    )}
    {children}
  </div>
);
