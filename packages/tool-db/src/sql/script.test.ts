import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutWhere } from '../writes/safeguards.ts';
import { DIALECTS } from './dialects.ts';
import { checkScript } from './script.ts';

const noise = fc.array(
  fc.constantFrom(';', "'", '--', '/*', ' where ', '(', ')', 'end', '?', '$1'),
);
const literal = noise.map((parts) => `'${parts.join('').replaceAll("'", "''")}'`);
const statement = fc.tuple(literal, fc.boolean()).map(([text, bounded]) => ({
  sql: `update t set a = (select ${text} from u where b)${bounded ? ' where c' : ''}`,
  bounded,
}));
const separator = fc.constantFrom(';', ';;', ';\r\n', ' /* ; where */ ;', ' -- where ;\n;');

test.for(['postgres', 'mysql', 'sqlite'])('a %s script splits as it was joined', async (kind) => {
  await fc.assert(
    fc.property(fc.array(statement, { minLength: 1 }), separator, (parts, between) => {
      const sql = parts.map((part) => part.sql + between).join('');
      const statements = checkScript({ sql, params: [] }, DIALECTS[kind]);
      expect(statements.map((one) => one.sql.trim())).toEqual(parts.map((part) => part.sql));
      expect(statements.map((one) => !withoutWhere([one]))).toEqual(
        parts.map(({ bounded }) => bounded),
      );
    }),
    { seed: 1 },
  );
});

test.for([
  'insert into t values (1) on conflict (a) do update set a = 2',
  'create table t (update int references u on delete cascade on update cascade)',
  'merge into t using u on t.a = u.a when matched then delete',
  'grant update, delete on t to ann',
  'with update as (select 1) select * from t for update',
  'create function f() returns void begin atomic delete from t; end',
])('%s lacks no WHERE', (sql) => {
  expect(withoutWhere(checkScript({ sql, params: [] }, DIALECTS.postgres))).toBeUndefined();
});

test('a call takes 1,000 statements', () => {
  const check = (count) =>
    checkScript({ sql: 'select 1;'.repeat(count), params: [] }, DIALECTS.sqlite);
  expect(check(1000)).toHaveLength(1000);
  expect(() => check(1001)).toThrow('at most 1000');
});
