import { readFile, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '@plugdeck/core';
import { EXTENSION, parsePromptFile } from './prompt-file.ts';
import type { Prompt } from './prompt.ts';

const MAX_FILES = 1000;
const MAX_BYTES = 256 * 1024;

/** What is known of one file. A broken one keeps its last good prompt. */
export interface FileState {
  path: string;
  stamp?: string;
  prompt?: Prompt;
  problem?: string;
}

// Editors keep locks and drafts under names that start with these.
const holdsPrompt = (name: string) => EXTENSION.test(name) && !/^(?:[.~#_]|readme\.)/i.test(name);

/** A folder of prompt files. */
export class Folder {
  #files = new Map<string, FileState>();
  /** Why the last scan could not list the folder. Its prompts stay as they were. */
  problem?: string;
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  get files(): FileState[] {
    return [...this.#files.values()];
  }

  /** Reads the files that changed since the last scan. */
  async scan(): Promise<void> {
    try {
      const names = (await readdir(this.path)).filter(holdsPrompt).sort();
      if (names.length > MAX_FILES) throw new Error(`it holds over ${MAX_FILES} prompt files`);
      const files = new Map<string, FileState>();
      for (const name of names) files.set(name, await this.#read(name));
      this.#files = files;
      this.problem = undefined;
    } catch (error) {
      this.problem = `Cannot read the prompt folder ${this.path}: ${messageOf(error)}`;
    }
  }

  async #read(name: string): Promise<FileState> {
    const path = join(this.path, name);
    const before = this.#files.get(name);
    let stamp: string | undefined;
    try {
      const info = await stat(path);
      stamp = `${info.ino} ${info.size} ${info.mtimeMs} ${info.ctimeMs}`;
      if (before?.stamp === stamp) return before;
      if (!info.isFile()) throw new Error('it is not a regular file.');
      if (info.size > MAX_BYTES) throw new Error(`it is over ${MAX_BYTES / 1024} KB.`);
      return { path, stamp, prompt: parsePromptFile(name, await readFile(path)) };
    } catch (error) {
      const outcome = before?.prompt ? 'keeps its last good version' : 'is not served';
      const problem = `The prompt file ${path} ${outcome}: ${messageOf(error)}`;
      return { path, stamp, prompt: before?.prompt, problem };
    }
  }
}
