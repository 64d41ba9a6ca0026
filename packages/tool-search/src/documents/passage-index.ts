import { DatabaseSync } from 'node:sqlite';
import { MAX_COUNTED, type Matches, type Passage, type Scope } from './jobs.ts';
import { type QueryWord, indexable, indexableTitles, wholePhrase, wordsOf } from './terms.ts';

const PASSAGES_PER_FILE = 2;
const SHORTLIST = 100;

// The database is private and disposable, so it has no journal and its one transaction never ends.
// Small batches that are seldom merged index fastest, and cost a search little.
const SCHEMA = `
  PRAGMA page_size = 16384;
  PRAGMA journal_mode = OFF;
  PRAGMA cache_size = -65536;
  CREATE TABLE passages (id INTEGER PRIMARY KEY, path, heading, line, offset, text);
  CREATE VIRTUAL TABLE terms USING fts5(path, heading, text, titles, content = '',
    contentless_delete = 1, tokenize = "porter unicode61 remove_diacritics 0 categories 'L* N* M*'");
  INSERT INTO terms (terms, rank) VALUES ('hashsize', 2097152), ('automerge', 32), ('crisismerge', 64);
  BEGIN;`;
const RANKED = 'ORDER BY bm25(terms, 2, 3, 1, 0), rowid LIMIT ?';

const quoted = (terms: string[], operator: 'OR' | 'AND') =>
  terms.map((term) => `"${term}"`).join(` ${operator} `);
const idsOf = (rows: Record<string, unknown>[]) => rows.map(({ rowid }) => Number(rowid));

/** Passages ranked by BM25, in a temporary SQLite database that spills to disk as it grows. */
export class PassageIndex {
  readonly #database;
  readonly #sql;
  /** The first and last passage of each file. */
  readonly #ranges = new Map<string, [number, number]>();
  #lastId = 0;
  #size = 0;
  /** During a search of one folder, a 1 at the id of each of its passages. */
  #inScope?: Uint8Array;

  constructor(database = new DatabaseSync('')) {
    this.#database = database;
    database.function('in_scope', (id) => this.#inScope?.[Number(id)] ?? 0);
    // Being deterministic, it is asked once for a statement and not for each row.
    database.function('unscoped', { deterministic: true }, () => Number(!this.#inScope));
    this.#database.exec(SCHEMA);
    const prepare = (sql: string) => this.#database.prepare(sql);
    // Running a statement reports the last row id, which after a deletion FTS5 leaves above 2^53.
    const change = (sql: string) => {
      const statement = prepare(sql);
      statement.setReadBigInts(true);
      return statement;
    };
    const anywhere = 'SELECT rowid FROM terms WHERE terms MATCH ?';
    const matching = `${anywhere} AND (unscoped() OR in_scope(rowid))`;
    this.#sql = {
      store: change('INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)'),
      index: change(
        'INSERT INTO terms (rowid, path, heading, text, titles) VALUES (?, ?, ?, ?, ?)',
      ),
      unstore: change('DELETE FROM passages WHERE id = ?'),
      unindex: change('DELETE FROM terms WHERE rowid = ?'),
      load: prepare('SELECT path, heading, line, offset, text FROM passages WHERE id = ?'),
      count: prepare(`SELECT count(*) AS count FROM (${matching} LIMIT ?)`),
      rank: prepare(`${matching} ${RANKED}`),
      // The plus keeps SQLite from running the outer search again for each candidate.
      rankAmong: prepare(`${matching} AND +rowid IN (${anywhere}) ${RANKED}`),
    };
  }

  /** Adds a file that is not in the index. `name` is what results call it. */
  add(key: string, name: string, passages: Iterable<Passage>) {
    const first = this.#lastId + 1;
    const nameTerms = indexable(name.slice(name.indexOf('/') + 1).replace(/\.\w+$/, ''));
    let above: string[] = [];
    for (const { heading, line, offset, text } of passages) {
      const trail = heading ? heading.split(' > ') : [];
      const titles = indexableTitles(trail.filter((title, level) => title !== above[level]));
      above = trail;
      const id = ++this.#lastId;
      this.#sql.store.run(id, name, heading, line, offset, text);
      this.#sql.index.run(id, nameTerms, heading && indexable(heading), indexable(text), titles);
      this.#size++;
    }
    this.#ranges.set(key, [first, this.#lastId]);
  }

  remove(key: string) {
    const [first, last] = this.#ranges.get(key) ?? [1, 0];
    this.#ranges.delete(key);
    for (let id = first; id <= last; id++, this.#size--) {
      this.#sql.unstore.run(id);
      this.#sql.unindex.run(id);
    }
  }

  close() {
    this.#database.close();
  }

  search(query: string, limit: number, scope?: Scope): Matches {
    this.#inScope = scope && this.#idsIn(scope);
    const words = wordsOf(query);
    const budget = Math.max(1500, Math.ceil(this.#size / 25));
    const counts = new Map<string, number>();
    for (const term of words.flatMap(({ terms }) => terms)) {
      const count = this.#count(quoted([term], 'OR'), budget);
      if (count > 0) counts.set(term, count);
    }
    const unmatched = words
      .filter(({ terms }) => !terms.some((term) => counts.has(term)))
      .map(({ word }) => word);
    if (counts.size === 0) return { passages: [], unmatched, total: 0 };
    const passages = this.#pick(this.#rank(words, counts, budget), limit);
    const total = this.#count(quoted([...counts.keys()], 'OR'), MAX_COUNTED);
    return { passages, unmatched, total: total > MAX_COUNTED ? undefined : total };
  }

  #idsIn(scope: Scope) {
    const ids = new Uint8Array(this.#lastId + 1);
    for (const [key, [first, last]] of this.#ranges) if (scope(key)) ids.fill(1, first, last + 1);
    return ids;
  }

  /** The passages that match, counted only to just past `cap`. */
  #count(expression: string, cap: number) {
    return Number(this.#sql.count.get(expression, cap + 1)?.count);
  }

  /** The ids of the matches, best first. No number of mentions beats a heading that is the query. */
  *#rank(words: QueryWord[], counts: Map<string, number>, budget: number) {
    const titled = new Set(idsOf(this.#sql.rank.all(`titles: "${wholePhrase(words)}"`, SHORTLIST)));
    yield* titled;
    yield* this.#score(counts, budget).filter((id) => !titled.has(id));
  }

  /**
   * Scoring is the cost of a search, so about `budget` passages are scored: those with one of the
   * rarest terms, and those with all the others. Every term counts towards their scores.
   */
  *#score(counts: Map<string, number>, budget: number) {
    const rare: string[] = [];
    const common: string[] = [];
    let total = 0;
    for (const [term, count] of [...counts].sort((a, b) => a[1] - b[1])) {
      total += count;
      (total <= budget ? rare : common).push(term);
    }
    const allCommon = quoted(common, 'AND');
    const together = common.length > 1 ? this.#count(allCommon, budget) : 0;
    const candidates = rare.map((term) => quoted([term], 'OR'));
    if (together > 0 && (together <= budget || rare.length === 0)) candidates.push(allCommon);
    const anyTerm = quoted([...counts.keys()], 'OR');
    const best = (count: number) =>
      idsOf(
        common.length > 0 && candidates.length > 0
          ? this.#sql.rankAmong.all(anyTerm, candidates.join(' OR '), count)
          : this.#sql.rank.all(anyTerm, count),
      );
    const shortlist = best(SHORTLIST);
    yield* shortlist;
    // Reached only when a few long files fill the shortlist.
    if (shortlist.length === SHORTLIST) yield* best(-1).slice(SHORTLIST);
  }

  /** The best passages, with one file taking more than its share only if others have none. */
  #pick(ranked: Iterable<number>, limit: number) {
    const picked: Matches['passages'] = [];
    const surplus: Matches['passages'] = [];
    for (const id of ranked) {
      const { path, heading, line, offset, text } = this.#sql.load.get(id) ?? {};
      const passage = {
        path: String(path),
        heading: String(heading),
        line: Number(line),
        offset: Number(offset),
        text: String(text),
      };
      const taken = picked.filter((other) => other.path === path).length;
      if (taken < PASSAGES_PER_FILE) picked.push(passage);
      else if (surplus.length < limit) surplus.push(passage);
      if (picked.length === limit) break;
    }
    return [...picked, ...surplus].slice(0, limit);
  }
}
