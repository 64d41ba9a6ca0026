const KEPT = 8192;
const LINES = 20;

// Half of a secret would not be recognised as one, so each cut here also drops the word that it splits.

/** The start of a server's text, which may be of any length. */
export function shorten(text: string, max = KEPT): string {
  if (text.length <= max) return text;
  const words = text.slice(0, max).split(/(?=[\s"])/);
  return `${words.slice(0, -1).join('')}… [cut short]`;
}

/** The last lines that a process wrote. They may hold secrets. */
export class OutputTail {
  #text = '';

  add(text: string): void {
    this.#text += text;
    if (this.#text.length > 4 * KEPT) this.#text = this.#text.slice(-2 * KEPT);
  }

  get text(): string {
    const kept =
      this.#text.length > KEPT ? this.#text.slice(-KEPT).replace(/^\S*/, '') : this.#text;
    return kept.trim().split(/\r?\n/).slice(-LINES).join('\n');
  }
}
