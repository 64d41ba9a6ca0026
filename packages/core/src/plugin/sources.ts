/** A body of data, such as a database, that access rules name as `source:NAME`. */
export interface DataSource {
  readonly name: string;
  /** What the URIs of its resources start with, such as `db://shop/`. */
  readonly uri: string;
  /** The URIs of its tables or the like, for rules such as `*salaries*` that name no source. */
  parts?(signal: AbortSignal): Promise<readonly string[]>;
}

/** A tool or resource that reaches data sources. `perSource` makes one. */
export interface PerSource<Definition> {
  readonly sources: readonly DataSource[];
  define(allowed: (source: DataSource) => boolean): Definition;
}

/**
 * Defines a tool or resource for just the sources that a caller may use. `define` runs once for each
 * such set, and callers get that definition's description, schema and handlers, so it must use only
 * the sources that it is given. A caller who may use none does not have the entry.
 */
export function perSource<Source extends DataSource, Definition>(
  sources: readonly Source[],
  define: (allowed: Source[]) => Definition,
): PerSource<Definition> {
  return { sources, define: (allowed) => define(sources.filter(allowed)) };
}
