// Only from a file directly in src/ is this path right in the source and in every bundle.
export const CITY_NAMES = new URL('../dist/assets/weather/city-names.txt', import.meta.url);
