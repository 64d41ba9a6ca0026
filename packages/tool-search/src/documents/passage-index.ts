import { DatabaseSync } from 'node:sqlite';
import type { Matches, Passage } from './jobs.ts';
import { indexable, wordsOf } from './terms.ts';

const PASSAGES_PER_FILE = 2;
const SHORTLIST = 100;

// The database is private and disposable, so it has no journal and its one transaction never ends.
// Small batches that are seldom merged index fastest, and cost a search little.
const SCHEMA = `
  PRAGMA page_size = 16384;
  PRAGMA journal_mode = OFF;
  PRAGMA cache_size = -65536;
  CREATE TABLE passages (id INTEGER PRIMARY KEY, path, heading, line, offset, text);
  CREATE VIRTUAL TABLE terms USING fts5(path, heading, text, content = '', contentless_delete = 1,
    tokenize = "porter unicode61 remove_diacritics 0 categories 'L* N* M*'");
  INSERT INTO terms (terms, rank) VALUES ('hashsize', 2097152), ('automerge', 32), ('crisismerge', 64);
  BEGIN;`;
const RANKED = 'ORDER BY bm25(terms, 2, 3, 1), rowid LIMIT ?';

const quoted = (terms: string[], operator: 'OR' | 'AND') =>
  terms.map((term) => `"${term}"`).join(` ${operator} `);

/** Passages ranked by BM25, in a temporary SQLite database that spills to disk as it grows. */
export class PassageIndex {
  readonly #database = new DatabaseSync('');
  readonly #sql;
  /** The first and last passage of each file. */
  readonly #ranges = new Map<string, [number, number]>();
  #lastId = 0;
  #size = 0;

  constructor() {
    this.#database.exec(SCHEMA);
    const prepare = (sql: string) => this.#database.prepare(sql);
    // Running a statement reports the last row id, which after a deletion FTS5 leaves above 2^53.
    const change = (sql: string) => {
      const statement = prepare(sql);
      statement.setReadBigInts(true);
      return statement;
    };
    const matching = 'SELECT rowid AS id FROM terms WHERE terms MATCH ?';
    this.#sql = {
      store: change('INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)'),
      index: change('INSERT INTO terms (rowid, path, heading, text) VALUES (?, ?, ?, ?)'),
      unstore: change('DELETE FROM passages WHERE id = ?'),
      unindex: change('DELETE FROM terms WHERE rowid = ?'),
      load: prepare('SELECT path, heading, line, offset, text FROM passages WHERE id = ?'),
      count: prepare(`SELECT count(*) AS count FROM (${matching} LIMIT ?)`),
      rank: prepare(`${matching} ${RANKED}`),
      // The plus keeps SQLite from running the outer search again for each candidate.
      rankAmong: prepare(`${matching} AND +rowid IN (${matching}) ${RANKED}`),
    };
  }

  /** Adds a file that is not in the index. `name` is what results call it. */
  add(key: string, name: string, passages: Iterable<Passage>) {
    const first = this.#lastId + 1;
    const nameTerms = indexable(name.slice(name.indexOf('/') + 1).replace(/\.\w+$/, ''));
    for (const { heading, line, offset, text } of passages) {
      const id = ++this.#lastId;
      this.#sql.store.run(id, name, heading, line, offset, text);
      this.#sql.index.run(id, nameTerms, heading && indexable(heading), indexable(text));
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

  search(query: string, limit: number): Matches {
    const words = wordsOf(query);
    const budget = Math.max(1500, Math.ceil(this.#size / 25));
    const counts = new Map<string, number>();
    for (const term of words.flatMap(({ terms }) => terms)) {
      const count = this.#count(quoted([term], 'OR'), budget);
      if (count > 0) counts.set(term, count);
    }
    const unmatched = words.filter(({ terms }) => !terms.some((term) => counts.has(term)));
    const passages = counts.size > 0 ? this.#pick(this.#rank(counts, budget), limit) : [];
    return { passages, unmatched: unmatched.map(({ word }) => word) };
  }

  /** The passages that match, counted only to just past `cap`. */
  #count(expression: string, cap: number) {
    return (this.#sql.count.get(expression, cap + 1) as { count: number }).count;
  }

  /**
   * Scoring is the cost of a search, so about `budget` passages are scored: those with one of the
   * rarest terms, and those with all the others. Every term counts towards their scores.
   */
  *#rank(counts: Map<string, number>, budget: number) {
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
      (common.length > 0 && candidates.length > 0
        ? this.#sql.rankAmong.all(anyTerm, candidates.join(' OR '), count)
        : this.#sql.rank.all(anyTerm, count)) as { id: number }[];
    const shortlist = best(SHORTLIST);
    yield* shortlist;
    // Reached only when a few long files fill the shortlist.
    if (shortlist.length === SHORTLIST) yield* best(-1).slice(SHORTLIST);
  }

  /** The best passages, with one file taking more than its share only if others have none. */
  #pick(ranked: Iterable<{ id: number }>, limit: number) {
    const picked: Matches['passages'] = [];
    const surplus: Matches['passages'] = [];
    for (const { id } of ranked) {
      const passage = this.#sql.load.get(id) as unknown as Matches['passages'][number];
      const taken = picked.filter(({ path }) => path === passage.path).length;
      if (taken < PASSAGES_PER_FILE) picked.push(passage);
      else if (surplus.length < limit) surplus.push(passage);
      if (picked.length === limit) break;
    }
    return [...picked, ...surplus].slice(0, limit);
  }
}
