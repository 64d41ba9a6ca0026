import { Unplug } from 'lucide-react';
import { access, signIn } from './gateway/sign-in.ts';
import { SignIn } from './pages/sign-in.tsx';
import { Shell } from './shell.tsx';
import { useStore } from './store.ts';
import { Empty } from './ui/empty.tsx';

/** The console, or what stands in its way. */
export function App() {
  const now = useStore(access);
  if (now.state === 'starting') return null;
  if (now.state === 'in') return <Shell connection={now.connection} />;
  if (now.state === 'out') {
    return <SignIn refusal={now.refusal} onToken={(token) => void signIn(token)} />;
  }
  return (
    <main className="gate">
      <Empty icon={<Unplug />} title="The console cannot connect">
        {now.message}
      </Empty>
      <button className="button" onClick={() => void signIn()}>
        Try again
      </button>
    </main>
  );
}
