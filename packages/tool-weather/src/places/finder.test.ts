import { isToolError } from '@plugdeck/core';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { search } from '../../test/gazetteer.ts';
import { PlaceFinder } from './finder.ts';
import { readCoordinates } from './query.ts';

const { signal } = new AbortController();
const geocoder = () => ({
  search: vi.fn(async (name, language) =>
    search(name, language).map((hit) => ({ ...hit, longitude: hit.longitude ?? 0 })),
  ),
});
const find = (city, using = geocoder()) => new PlaceFinder(using).find(city, { signal });

test.each([
  ['北京', '北京市, 中国'],
  ['北京市', '北京市, 中国'],
  ['北京，中国', '北京市, 中国'],
  ['上海', '上海, 上海市, 中国'],
  ['上海市', '上海, 上海市, 中国'],
  ['浙江省杭州市', '杭州, 浙江, 中国'],
  ['中国浙江杭州', '杭州, 浙江, 中国'],
  ['保定 河北', '保定市, 河北省, 中国'],
  ['河北保定', '保定市, 河北省, 中国'],
  ['서울', '서울, Seoul, 대한민국'],
  ['Москва', 'Москва, Moscow, Россия'],
  ['München', 'Munich, Bavaria, Germany'],
  ['Muenchen', 'Munich, Bavaria, Germany'],
  ['Mu\u0308nchen, Germany', 'München, Bavaria, Deutschland'],
  ['München Germany', 'München, Bavaria, Deutschland'],
  ['Roma', 'Rome, Lazio, Italy'],
  ['roma italia', 'Rome, Lazio, Italy'],
  ['Roma, Lazio, Italia', 'Rome, Lazio, Italy'],
  ['Roma, Queensland', 'Roma, Queensland, Australia'],
  ['Milano', 'Milan, Lombardy, Italy'],
  ['Milano TX', 'Milano, Texas, United States'],
  ['Wien', 'Vienna, Austria'],
  ['Praha', 'Prague, Czechia'],
  ['Lisboa', 'Lisbon, Portugal'],
  ['Den Haag', 'The Hague, South Holland, Netherlands'],
  ['Sevilla', 'Seville, Andalusia, Spain'],
  ['Sevilla, Colombia', 'Sevilla, Valle del Cauca, Colombia'],
  ['Londres', 'London, England, United Kingdom'],
  ['Londres, Reino Unido', 'London, England, United Kingdom'],
  ['Londres, Catamarca', 'Londres, Catamarca, Argentina'],
  ['Monaco di Baviera', 'Munich, Bavaria, Germany'],
  ['Pékin', 'Beijing, China'],
  ['Pekín', 'Beijing, China'],
  ['Pekin', 'Pekin, Illinois, United States'],
  ['Pékin, Illinois', 'Pekin, Illinois, United States'],
  ['Rom', 'Rome, Lazio, Italy'],
  ['Landen', 'Landen, Flanders, Belgium'],
  ['Tirano', 'Tirano, Lombardy, Italy'],
  ['Tirano, Albania', 'Tirana, Albania'],
  ['White House', 'White House, Tennessee, United States'],
  ['Monterey', 'Monterey, California, United States'],
  ['東京', '东京, Tokyo, 日本'],
  ['台北市', '臺北市, Taipei, 台湾'],
  ['上海 中国', '上海, 上海市, 中国'],
  ['sao paulo', 'São Paulo, Brazil'],
  ['\uFEFF  PARIS\u00a0', 'Paris, Île-de-France, France'],
  ['Paris France', 'Paris, Île-de-France, France'],
  ['Paris, ile de france', 'Paris, Île-de-France, France'],
  ['Paris, Texas', 'Paris, Texas, United States'],
  ['paris,tx,u.s.a.', 'Paris, Texas, United States'],
  ['Paris Texas USA', 'Paris, Texas, United States'],
  ['Springfield MA', 'Springfield, Massachusetts, United States'],
  ['Reno NV', 'Reno, Nevada, United States'],
  ['Reno, TX 75462', 'Reno, Texas, United States'],
  ['Baoding Hebei', 'Baoding, Hebei, China'],
  ['Baoding, Hebei Province', 'Baoding, Hebei, China'],
  ['New York', 'New York, United States'],
  ['New York New York', 'New York, United States'],
  ['Washington D.C.', 'Washington, District of Columbia, United States'],
  ['London, UK', 'London, England, United Kingdom'],
  ['London, CA', 'London, Ontario, Canada'],
  ['Sydney NSW', 'Sydney, New South Wales, Australia'],
  ['Port of Spain', 'Port of Spain, Trinidad & Tobago'],
  ['Lonely Rock', 'Lonely Rock'],
  ['48.8566123, 2.3522', '48.8566,2.3522'],
  ['(33.9° S, 70.7°w)', '-33.9,-70.7'],
  ['−33.9，１８.４', '-33.9,18.4'],
])('%j is %s, within two searches', async (city, name) => {
  const using = geocoder();
  expect((await find(city, using)).place.name).toBe(name);
  expect(using.search.mock.calls.length).toBeLessThanOrEqual(2);
});

test('namesakes are listed, and each works as a query', async () => {
  const { place, namesakes } = await find('Springfield');
  expect(place.name).toBe('Springfield, Missouri, United States');
  expect(namesakes).toHaveLength(2);
  for (const name of namesakes) expect((await find(name)).place.name).toBe(name);
});

test("a town that loses its name to a city's is listed", async () => {
  expect(await find('Londres')).toMatchObject({
    namesakes: ['Londres, Catamarca, Argentina'],
    notes: [],
  });
});

test.each([
  ['Pariss', /^No place matches "Pariss"\. Check the spelling.*latitude,longitude/],
  ['Paris, Japan', /^No place matches.*"Paris, Texas, United States"/],
  ['New Mexico', /is a state/],
  ['California', /is a state/],
  [',', /^No place matches/],
  ['116.4,39.9', /latitude \(-90 to 90\) first/],
])('%j is refused, not guessed', async (city, message) => {
  await expect(find(city)).rejects.toThrow(message);
});

test.each([
  ['Japan', /middle of Japan/],
  ['Newtown', /add its country/],
  ['Springfi', /No place is called exactly/],
])('%s comes with a warning', async (city, note) => {
  expect((await find(city)).notes.join()).toMatch(note);
});

test('any text gives a place or a refusal, in at most two searches', async () => {
  const parts = ' |,|.|，|北京|市|NY|Roma|Paris|Texas|48.8|-|°|N'.split('|');
  const unit = fc.oneof(fc.constantFrom(...parts), fc.string({ unit: 'binary', maxLength: 1 }));
  const property = fc.asyncProperty(fc.string({ unit, maxLength: 8 }), async (city) => {
    const using = geocoder();
    const outcome = await find(city, using).then(({ place }) => place.name !== '', isToolError);
    expect(outcome).toBe(true);
    expect(using.search.mock.calls.length).toBeLessThanOrEqual(2);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('coordinates are read to four decimals', async () => {
  const degrees = (most) => fc.integer({ min: -most * 1e6, max: most * 1e6 }).map((n) => n / 1e6);
  const near = (north, east) => {
    const { latitude, longitude } = readCoordinates(`${north.toFixed(6)},${east.toFixed(6)}`);
    return Math.abs(latitude - north) < 6e-5 && Math.abs(longitude - east) < 6e-5;
  };
  await fc.assert(fc.property(degrees(90), degrees(180), near), { seed: 1 });
});
