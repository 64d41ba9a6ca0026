import { setImmediate as nextTurn } from 'node:timers/promises';
import { isToolError } from '@plugdeck/core';
import { readText } from '../extract/decode.ts';
import { Extractor } from '../extract/extractor.ts';
import { readListedFile } from '../extract/read-file.ts';
import { Folders } from './folders.ts';
import type { Coverage, ListedFile, Matches, Passage, SearchJob, Setup } from './jobs.ts';
import { PassageIndex } from './passage-index.ts';
import { passagesOf } from './passages.ts';

const READ_MS = 5;
const DAMAGED_WORD = /[\w\uFFFD]\uFFFD|\uFFFD\w/;
const NOT_UTF8 = 'Some of its words are not in UTF-8, and cannot be found. Save it as UTF-8.';

interface Lane {
  readonly waiting: Map<string, ListedFile>;
  readonly read: (file: ListedFile) => string | Promise<string>;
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
  readonly #index = new PassageIndex();
  readonly #failures = new Map<string, string>();
  readonly #folders: Folders;
  // Two lanes, so that a slow PDF does not hold up the notes.
  readonly #lanes: Record<'plain' | 'parsed', Lane>;

  constructor({ folders, extractWorker }: Setup) {
    const extractor = new Extractor(new URL(extractWorker));
    this.#lanes = {
      plain: {
        waiting: new Map(),
        read: ({ path, format }) => readText(readListedFile(path, format)),
      },
      parsed: {
        waiting: new Map(),
        read: async ({ path, format }) =>
          (await extractor.extract({ kind: 'file', path, format })).text,
      },
    };
    this.#folders = new Folders(folders, (path, file) => this.#changed(path, file));
  }

  async locate(path: string): Promise<ListedFile | undefined> {
    await this.#refresh();
    return this.#folders.find(path);
  }

  async search({ query, limit, refresh, partial }: SearchJob): Promise<Coverage & Matches> {
    if (refresh) await this.#refresh();
    // A file that was saved a moment ago takes one turn.
    if (this.#lanes.plain.running) await nextTurn();
    const pending = this.#lanes.plain.waiting.size + this.#lanes.parsed.waiting.size;
    const failures = [...this.#folders.problems(), ...this.#failures.values()];
    return {
      ...this.#index.search(pending === 0 || partial ? query : '', limit),
      indexed: this.#folders.files.size - pending - this.#failures.size,
      pending,
      failed: failures.length,
      failures: failures.slice(0, 3),
    };
  }

  async #refresh() {
    // Lets in the news of changes that were made just before the call.
    await nextTurn();
    this.#folders.refresh();
  }

  #changed(path: string, file: ListedFile | undefined) {
    this.#index.remove(path);
    this.#failures.delete(path);
    const { plain, parsed } = this.#lanes;
    for (const { waiting } of [plain, parsed]) waiting.delete(path);
    if (!file) return;
    const lane = file.format === 'html' || file.format === 'pdf' ? parsed : plain;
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
        this.#index.add(file.path, file.name, passages);
      }
      await nextTurn();
    }
    lane.running = undefined;
  }
}

async function readingOf(file: ListedFile, { read }: Lane): Promise<Reading> {
  try {
    const text = await read(file);
    // In a PDF, that sign is a glyph with no name.
    const damaged = file.format !== 'pdf' && text.includes('\uFFFD') && DAMAGED_WORD.test(text);
    const passages = [...passagesOf(text, file.format !== 'text')];
    return { file, passages, failure: damaged ? NOT_UTF8 : undefined };
  } catch (error) {
    const failure = isToolError(error) ? error.message : 'It could not be parsed.';
    return { file, passages: [], failure };
  }
}
