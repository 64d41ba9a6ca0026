/** One line of the doctor's report. A warning does not fail it. */
export interface Diagnosis {
  area: 'node' | 'config' | 'plugins' | 'upstreams' | 'tools' | 'clients';
  /** The plugin, upstream, tool or client that it is about. */
  subject?: string;
  status: 'ok' | 'warn' | 'fail';
  message: string;
  /** What to do. Every warning and failure has one. */
  fix?: string;
}
