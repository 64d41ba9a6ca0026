import { Moon, Sun } from 'lucide-react';
import { Store, useStore } from '../store.ts';

const KEY = 'plugdeck.theme';
const system = matchMedia('(prefers-color-scheme: dark)');
/** Whether the page is dark now. */
export const dark = new Store(false);

function apply() {
  const theme = localStorage.getItem(KEY) ?? (system.matches ? 'dark' : 'light');
  document.documentElement.dataset.theme = theme;
  dark.set(theme === 'dark');
}
apply();
system.addEventListener('change', apply);

// Switching back to the system's theme forgets the choice, so the page follows the system again.
function toggle() {
  if (dark.get() === system.matches) localStorage.setItem(KEY, dark.get() ? 'light' : 'dark');
  else localStorage.removeItem(KEY);
  apply();
}

/** Switches between light and dark. */
export function ThemeButton() {
  const isDark = useStore(dark);
  const label = isDark ? 'Use the light theme' : 'Use the dark theme';
  return (
    <button className="icon-button" aria-label={label} title={label} onClick={toggle}>
      {isDark ? <Sun /> : <Moon />}
    </button>
  );
}
