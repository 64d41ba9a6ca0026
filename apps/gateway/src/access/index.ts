export { isAdmin } from './callers.ts';
