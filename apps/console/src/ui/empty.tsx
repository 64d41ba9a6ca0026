import type { ReactNode } from 'react';

interface Props {
  icon: ReactNode;
  title: string;
  children?: ReactNode;
}

/** Says why there is nothing here, and what to do about it. */
export const Empty = ({ icon, title, children }: Props) => (
  <div className="empty">
    <span>{icon}</span>
    <strong>{title}</strong>
    <p>{children}</p>
  </div>
);
