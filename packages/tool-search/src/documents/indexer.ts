import { setImmediate as nextTurn } from 'node:timers/promises';
import { isToolError } from '@plugdeck/core';
import { decodeText } from '../extract/decode.js';
import { Extractor } from '../extract/extractor.js';
import { readListedFile } from '../extract/read-file.js';
import { Folders } from './folders.js';
import type { Coverage, ListedFile, Matches, SearchJob, Setup } from './jobs.js';
import { PassageIndex } from './passage-index.js';
import { passagesOf } from './passages.js';

const SLICE_MS = 10;
const DAMAGED_WORD = /\w\uFFFD|\uFFFD\w/;
const NOT_UTF8 = 'Some of its words are not in UTF-8, and cannot be found. Save it as UTF-8.';

interface Lane {
  readonly waiting: Map<string, ListedFile>;
  readonly read: (file: ListedFile) => string | Promise<string>;
  running?: Promise<void>;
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
        read: ({ path, format }) => decodeText(readListedFile(path, format)),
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

  async #drain(lane: Lane) {
    await nextTurn();
    let pauseAt = performance.now() + SLICE_MS;
    for (const file of lane.waiting.values()) {
      await this.#take(lane, file);
      if (performance.now() < pauseAt) continue;
      await nextTurn();
      pauseAt = performance.now() + SLICE_MS;
    }
    lane.running = undefined;
  }

  async #take({ waiting, read }: Lane, file: ListedFile) {
    let text = '';
    let failure: string | undefined;
    try {
      text = await read(file);
    } catch (error) {
      failure = isToolError(error) ? error.message : 'It could not be parsed.';
    }
    // It changed or went while it was being read.
    if (waiting.get(file.path) !== file) return;
    waiting.delete(file.path);
    // Its other words are still worth finding. In a PDF, the sign is a glyph with no name.
    if (file.format !== 'pdf' && text.includes('\uFFFD') && DAMAGED_WORD.test(text))
      failure = NOT_UTF8;
    if (failure) this.#failures.set(file.path, `${file.name}: ${failure}`);
    this.#index.add(file.path, file.name, passagesOf(text, file.format !== 'text'));
  }
}
