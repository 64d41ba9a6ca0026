/** Completes a city from the favourites, whatever its case or accents. */
export const completeFrom = (cities: string[]) => async (typed: string) => {
  // Its Unicode patterns are slow to compile, and start-up does not need them.
  const { fold } = await import('./spelling.ts');
  return cities.filter((city) => fold(city).includes(fold(typed)));
};
