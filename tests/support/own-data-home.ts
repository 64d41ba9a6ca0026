// Runs before each test file, so that servers in the test's own process leave the user's folder alone.
import { afterAll } from 'vitest';
import { DATA_HOME, removeDataHome } from '../../scripts/data-home.ts';

process.env.XDG_DATA_HOME = DATA_HOME;
afterAll(removeDataHome);
