import { expect, it } from 'vitest';
import { createServer } from './create-server.ts';

it.each([
  [{ version: undefined }, {}, '"version"'],
  [{ limits: { calSeconds: 1 } }, {}, 'Did you mean "callSeconds"?'],
  [{}, { allowedOrigins: ['app.example'] }, '"http.allowedOrigins.0": expected an origin'],
])('names the mistake in %j and %j', async (options, settings, message) => {
  const server = createServer({ name: 'test', version: '1', ...options });
  await expect(server.start({ http: true, port: 0, ...settings })).rejects.toThrow(message);
});

it("leaves the program's own rejections to the program", async () => {
  const before = process.listeners('unhandledRejection');
  const serving = await createServer({ name: 'test', version: '1' }).start({ http: true, port: 0 });
  const during = process.listeners('unhandledRejection');
  await serving.close();
  expect(during).toEqual(before);
});
