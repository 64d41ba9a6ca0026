import { constants } from 'node:sqlite';
import { INSPECTING_PRAGMAS } from '../sql/dialects.ts';

/** Pragmas that only report when they have no argument. */
const REPORTING = `application_id auto_vacuum busy_timeout cache_size collation_list compile_options
  data_version database_list encoding foreign_keys freelist_count function_list journal_mode
  locking_mode max_page_count module_list page_count page_size pragma_list query_only
  schema_version synchronous temp_store user_version wal_autocheckpoint`.split(/\s+/);

// Opening a virtual table prepares statements on these, without running them. If one did run, the
// read-only connection would refuse it.
const PREPARED_BY_MODULES = /^sqlite_master$|_(?:node|rowid|parent)$/;

/** Says why an action of a statement does more than read, or nothing if it only reads. */
export function objectToWrites(
  action: number,
  first: string,
  second: string | null,
): string | undefined {
  switch (action) {
    case constants.SQLITE_SELECT:
    case constants.SQLITE_READ:
    case constants.SQLITE_RECURSIVE:
      return undefined;
    case constants.SQLITE_FUNCTION:
      return second === 'load_extension' || second === 'fts3_tokenizer'
        ? `${second}() loads code`
        : undefined;
    case constants.SQLITE_PRAGMA: {
      const name = first.toLowerCase();
      if (INSPECTING_PRAGMAS.includes(name) || (second === null && REPORTING.includes(name)))
        return;
      return `PRAGMA ${name}${second === null ? '' : ' with a value'} is not one that only reads`;
    }
    case constants.SQLITE_INSERT:
    case constants.SQLITE_UPDATE:
    case constants.SQLITE_DELETE:
      return PREPARED_BY_MODULES.test(first) ? undefined : `this would change ${first}`;
    default:
      return 'this does more than read';
  }
}
