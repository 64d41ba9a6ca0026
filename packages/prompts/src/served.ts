import { type Deck, type Remove, type SkillDefinition, messageOf } from '@plugdeck/core';
import { type Prompt, define } from './prompt.ts';

interface Registration {
  /** A new object whenever its files have changed. */
  version: object;
  add(): Remove;
  remove?: Remove;
}

/** Keeps the server's entries equal to the built-in prompts, with the user's own laid over them. */
export class Served {
  readonly builtIns: readonly Prompt[];
  #registered = new Map<string, Registration>();
  private readonly deck: Deck;

  constructor(deck: Deck, builtIns: readonly Prompt[]) {
    this.deck = deck;
    this.builtIns = builtIns;
  }

  /** Touches only what changed. Returns why the server refused any. */
  update(prompts: readonly Prompt[], skills: readonly SkillDefinition[]): string[] {
    const { deck, builtIns } = this;
    const wanted = new Map<string, Registration>();
    for (const prompt of [...builtIns, ...prompts])
      wanted.set(prompt.name, { version: prompt, add: () => deck.addPrompt(define(prompt)) });
    for (const skill of skills) {
      const key = JSON.stringify([skill.prefix, skill.name, skill.prompt]);
      wanted.set(key, { version: skill.files, add: () => deck.addSkill(skill) });
    }
    for (const [key, old] of this.#registered) {
      if (wanted.get(key)?.version === old.version) wanted.set(key, old);
      else old.remove?.();
    }
    this.#registered = wanted;
    const refusals: string[] = [];
    for (const registration of wanted.values()) {
      try {
        registration.remove ??= registration.add();
      } catch (error) {
        if (builtIns.some((prompt) => prompt === registration.version)) throw error;
        refusals.push(messageOf(error));
      }
    }
    return refusals;
  }
}
