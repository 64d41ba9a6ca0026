/** A client of the plugin for the running test. With no provider named, web search is off. */
export declare function open(
  config?: {},
  env?: {},
): Promise<import('@plugdeck/core/testing').TestDeck>;
