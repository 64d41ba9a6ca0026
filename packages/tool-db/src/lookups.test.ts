import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { typeNamer } from './postgres/type-names.ts';
import { FunctionGuard } from './server/function-guard.ts';

const { signal } = new AbortController();

// Each tells `asked` of the keys that it has to look up in the database.
const LOOKUPS = {
  functions(asked) {
    const guard = new FunctionGuard([], async (calls) => (asked.push(...calls), []));
    return (keys) =>
      guard.around(
        keys.map((name) => ({ name })),
        signal,
        async () => {},
      );
  },
  types(asked) {
    const nameTypes = typeNamer({
      async run({ params }) {
        const oids = params[0].match(/\d+/g);
        asked.push(...oids);
        return {
          columns: [{ name: 'oid' }, { name: 'name' }],
          rows: oids.map((oid) => [oid, 't']),
        };
      },
    });
    return (keys) =>
      nameTypes(
        keys.map((type) => ({ type })),
        signal,
      );
  },
};

describe.for([
  ['functions', 10_000],
  ['types', 60_000],
])('%s are remembered', ([kind, ms]) => {
  function counter() {
    const asked = [];
    const lookUp = LOOKUPS[kind](asked);
    return (...keys) => lookUp(keys).then(() => asked.splice(0).length);
  }

  test('up to 2,000', async () => {
    const misses = counter();
    const keys = Array.from({ length: 2000 }, (_, at) => String(at));
    expect([await misses(...keys), await misses(...keys)]).toEqual([2000, 0]);
    expect([await misses('2000'), await misses(...keys)]).toEqual([1, 1]);
  });

  test(`for ${ms} ms`, async () => {
    const now = vi.spyOn(performance, 'now');
    vi.useFakeTimers({ toFake: ['setTimeout'] });
    onTestFinished(() => void vi.useRealTimers().restoreAllMocks());
    const misses = counter();
    const after = (elapsed) => {
      now.mockReturnValue(1 + elapsed);
      vi.runAllTimers();
      return misses('1');
    };
    expect([await after(0), await after(ms - 1), await after(ms + 1)]).toEqual([1, 0, 1]);
  });
});
