const KEPT = 8192;
const LINES = 20;

/** The last lines that a process wrote. They may hold secrets. */
export class OutputTail {
  #text = '';
  #cut = false;

  add(text: string): void {
    this.#cut ||= this.#text.length + text.length > KEPT;
    this.#text = (this.#text + text).slice(-KEPT);
  }

  get text(): string {
    // Half of a secret would not be recognised as one, so a cut word goes too.
    const whole = this.#cut ? this.#text.replace(/^\S*/, '') : this.#text;
    return whole.trim().split(/\r?\n/).slice(-LINES).join('\n');
  }
}
