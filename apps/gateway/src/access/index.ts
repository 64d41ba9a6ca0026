export { isAdmin } from './callers.js';
