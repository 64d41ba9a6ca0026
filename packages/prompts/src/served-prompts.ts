import { type Deck, type Remove, messageOf } from '@plugdeck/core';
import { type Prompt, define } from './prompt.ts';

/** Keeps the server's prompts equal to the built-in ones with the user's laid over them. */
export class ServedPrompts {
  readonly #registered = new Map<string, { prompt: Prompt; remove: Remove }>();
  private readonly deck: Deck;
  private readonly builtIns: readonly Prompt[];

  constructor(deck: Deck, builtIns: readonly Prompt[]) {
    this.deck = deck;
    this.builtIns = builtIns;
  }

  /** Touches only the prompts that changed. Returns why the server refused any. */
  update(own: readonly Prompt[]): string[] {
    const wanted = new Map([...this.builtIns, ...own].map((prompt) => [prompt.name, prompt]));
    for (const [name, { prompt, remove }] of this.#registered) {
      if (wanted.get(name) === prompt) continue;
      remove();
      this.#registered.delete(name);
    }
    const refusals: string[] = [];
    for (const [name, prompt] of wanted) {
      if (this.#registered.has(name)) continue;
      try {
        this.#registered.set(name, { prompt, remove: this.deck.addPrompt(define(prompt)) });
      } catch (error) {
        if (this.builtIns.includes(prompt)) throw error;
        refusals.push(messageOf(error));
      }
    }
    return refusals;
  }
}
