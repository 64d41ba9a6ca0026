/** How `nextToEvict` reads its items. */
export interface EvictionOptions<Item> {
  /** The id of the caller that an item belongs to. */
  callerOf: (item: Item) => string;
  /** How much of the limit an item takes, such as its bytes. Default 1. */
  weightOf?: (item: Item) => number;
  /** Whether an item may be evicted. One that may not still counts against its caller. */
  mayEvict?: (item: Item, heldBy: (caller: string) => number) => boolean;
}

/**
 * What to drop when something that callers share is full: the first item of the caller who holds
 * the most, so that a busy caller pushes out only its own. List the least valuable items first.
 */
export function nextToEvict<Item>(
  items: Iterable<Item>,
  { callerOf, weightOf = () => 1, mayEvict = () => true }: EvictionOptions<Item>,
): Item | undefined {
  const all = [...items];
  const held = new Map<string, number>();
  const heldBy = (caller: string) => held.get(caller) ?? 0;
  for (const item of all) held.set(callerOf(item), heldBy(callerOf(item)) + weightOf(item));

  let next: Item | undefined;
  let most = -1;
  for (const item of all) {
    const amount = heldBy(callerOf(item));
    if (amount > most && mayEvict(item, heldBy)) [next, most] = [item, amount];
  }
  return next;
}
