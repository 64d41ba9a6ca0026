import { useState } from 'react';
import logo from '../ui/logo.svg';

interface Props {
  /** Why the last token was not accepted. */
  refusal?: string;
  onToken: (token: string) => void;
}

/** Asks for the bearer token that any other client would send. */
export function SignIn({ refusal, onToken }: Props) {
  const [text, setText] = useState('');
  return (
    <main className="gate">
      <form
        className="card"
        onSubmit={(event) => {
          event.preventDefault();
          onToken(text.trim().replace(/^Bearer\s+/i, ''));
        }}
      >
        <img src={logo} alt="" />
        <h1>Sign in to Plugdeck</h1>
        <p>You see and run what your key’s profile allows.</p>
        <div className="field">
          <label htmlFor="token">API key or access token</label>
          <input
            id="token"
            type="password"
            autoComplete="off"
            autoFocus
            required
            pattern="[\s!-~]*"
            title="A key has only ASCII letters, digits and signs."
            aria-invalid={refusal !== undefined}
            aria-describedby="token-help"
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
          <p id="token-help" className={refusal ? 'problem' : 'help'} role={refusal && 'alert'}>
            {refusal ?? 'It is kept in this tab only.'}
          </p>
        </div>
        <button className="button primary">Sign in</button>
      </form>
    </main>
  );
}
