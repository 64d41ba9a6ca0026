import { expect, test } from 'vitest';
import { fromSymbol, fromWmo, worst } from './conditions.ts';

test.each([
  ['fair_polartwilight', 'Mainly clear'],
  ['cloudy', 'Overcast'],
  ['sleet', 'Moderate sleet'],
  ['snow', 'Moderate snow'],
  ['heavyrainshowers_day', 'Heavy rain showers'],
  ['lightssnowshowersandthunder_night', 'Light snow showers with thunder'],
  ['constructor', undefined],
])('the symbol %s is %s', (symbol, words) => expect(fromSymbol(symbol)?.en).toBe(words));

test('an unknown or missing code is not clear sky', () => {
  expect([fromWmo(4), fromWmo(null), worst([null])]).toEqual([null, null, null]);
  expect(worst([null, fromWmo(0)]).en).toBe('Clear');
});
