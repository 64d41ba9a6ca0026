import './gateway/no-eval.js';
import './styles/index.css';
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { signIn } from './gateway/sign-in.ts';

const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
void signIn();
