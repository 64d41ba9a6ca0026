import { setImmediate as nextTurn } from 'node:timers/promises';
import { ToolError, isToolError, messageOf } from '@plugdeck/core';
import { readText } from '../extract/decode.ts';
import { Extractor } from '../extract/extractor.ts';
import { type Extracted, isPlain } from '../extract/jobs.ts';
import { readListedFile } from '../extract/read-file.ts';
import { Folders } from './folders.ts';
import type {
  Coverage,
  ListJob,
  ListedFile,
  Listing,
  Matches,
  Passage,
  SearchJob,
  Setup,
} from './jobs.ts';
import { listingOf } from './listing.ts';
import { PassageIndex } from './passage-index.ts';
import { passagesOf } from './passages.ts';

const READ_MS = 5;
const LARGE_BYTES = 300_000;
const DAMAGED_WORD = /[\w\uFFFD]\uFFFD|\uFFFD\w/;
const DAMAGED = 'Some of its words are not valid in its encoding, and cannot be found.';

interface Lane {
  readonly waiting: Map<string, ListedFile>;
  readonly read: (file: ListedFile) => Extracted | Promise<Extracted>;
  running?: Promise<void>;
}

interface Reading {
  file: ListedFile;
  passages: Passage[];
  /** Why some or all of it is missing. */
  failure?: string;
}

/** Keeps the index in step with the folders, and answers between files. Runs in a worker. */
export class Indexer {
  readonly #newIndex: () => PassageIndex;
  /** Absent from a failed write until the next search tries again. */
  #index?: PassageIndex;
  /** Why the last index was given up. */
  #fault?: string;
  readonly #failures = new Map<string, string>();
  readonly #folders: Folders;
  // Separate lanes, so that a PDF does not hold up the notes, nor a large workbook the letters.
  readonly #lanes: Record<'plain' | 'small' | 'large', Lane>;

  constructor({ folders, extractWorker }: Setup, newIndex = () => new PassageIndex()) {
    const extractor = new Extractor(new URL(extractWorker));
    const parse = ({ path, format }: ListedFile) =>
      extractor.extract({ kind: 'file', path, format });
    this.#newIndex = newIndex;
    this.#index = newIndex();
    this.#lanes = {
      plain: {
        waiting: new Map(),
        read: ({ path, format }) => ({ ...readText(readListedFile(path, format)), notes: [] }),
      },
      small: { waiting: new Map(), read: parse },
      large: { waiting: new Map(), read: parse },
    };
    this.#folders = new Folders(folders, (path, file) => this.#changed(path, file));
  }

  async locate(path: string): Promise<ListedFile | undefined> {
    await this.#refresh();
    return this.#folders.find(path);
  }

  async list({ folder, offset }: ListJob): Promise<Listing> {
    await this.#refresh();
    return listingOf(this.#folders, this.#folders.scope(folder), offset);
  }

  async search({ query, folder, limit, refresh, partial }: SearchJob): Promise<Coverage & Matches> {
    if (refresh && !this.#index) this.#rebuild();
    if (refresh) await this.#refresh();
    // A file that was saved a moment ago takes one turn.
    if (this.#lanes.plain.running) await nextTurn();
    const scope = this.#folders.scope(folder);
    const count = (files: Map<string, unknown>) =>
      scope ? files.keys().filter(scope).toArray().length : files.size;
    const pending = Object.values(this.#lanes).reduce((sum, lane) => sum + count(lane.waiting), 0);
    const asked = pending === 0 || partial ? query : '';
    const matches = this.#withIndex((index) => index.search(asked, limit, scope));
    if (!matches) throw new ToolError(this.#fault ?? '');
    if (pending === 0) this.#fault = undefined;
    const failures = [
      ...(this.#fault ? [this.#fault] : []),
      ...this.#folders.problems(scope),
      ...[...this.#failures].filter(([path]) => !scope || scope(path)).map(([, reason]) => reason),
    ];
    return {
      ...matches,
      indexed: count(this.#folders.files) - pending - count(this.#failures),
      pending,
      failed: failures.length,
      failures: failures.slice(0, 3),
      skipped: this.#folders.skipped(scope),
    };
  }

  async #refresh() {
    // Lets in the news of changes that were made just before the call.
    await nextTurn();
    this.#folders.refresh();
  }

  /** The index has no journal, so after a failed write none of it can be trusted. */
  #withIndex<Result>(use: (index: PassageIndex) => Result): Result | undefined {
    try {
      return this.#index && use(this.#index);
    } catch (error) {
      const cause = /disk is full/.test(messageOf(error))
        ? 'the disk that holds temporary files is full'
        : messageOf(error);
      this.#fault = `The index could not be written: ${cause}. No document was changed. Free some space or set TMPDIR, then search again.`;
      this.#index?.close();
      this.#index = undefined;
      for (const { waiting } of Object.values(this.#lanes)) waiting.clear();
      return undefined;
    }
  }

  #rebuild() {
    this.#index = this.#newIndex();
    for (const [path, file] of this.#folders.files) this.#changed(path, file);
  }

  #changed(path: string, file: ListedFile | undefined) {
    this.#withIndex((index) => index.remove(path));
    this.#failures.delete(path);
    for (const { waiting } of Object.values(this.#lanes)) waiting.delete(path);
    if (!file || !this.#index) return;
    const lane =
      this.#lanes[isPlain(file.format) ? 'plain' : file.size < LARGE_BYTES ? 'small' : 'large'];
    lane.waiting.set(path, file);
    lane.running ??= this.#drain(lane);
  }

  /** Reading several files and then indexing them is a fifth faster than taking turns. */
  async #drain(lane: Lane) {
    await nextTurn();
    while (lane.waiting.size > 0) {
      const batch: Reading[] = [];
      const stopAt = performance.now() + READ_MS;
      for (const file of lane.waiting.values()) {
        batch.push(await readingOf(file, lane));
        if (performance.now() >= stopAt) break;
      }
      for (const { file, passages, failure } of batch) {
        // It changed or went while it was being read.
        if (lane.waiting.get(file.path) !== file) continue;
        lane.waiting.delete(file.path);
        if (failure) this.#failures.set(file.path, `${file.name}: ${failure}`);
        this.#withIndex((index) => index.add(file.path, file.name, passages));
      }
      await nextTurn();
    }
    lane.running = undefined;
  }
}

async function readingOf(file: ListedFile, { read }: Lane): Promise<Reading> {
  try {
    const { text, lost } = await read(file);
    // In a PDF, that sign is a glyph with no name.
    const damaged = file.format !== 'pdf' && text.includes('\uFFFD') && DAMAGED_WORD.test(text);
    const passages = [...passagesOf(text, file.format !== 'text')];
    return { file, passages, failure: damaged ? DAMAGED : lost };
  } catch (error) {
    const failure = isToolError(error) ? error.message : 'It could not be parsed.';
    return { file, passages: [], failure };
  }
}
