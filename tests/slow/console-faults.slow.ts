// What the console shows when the gateway, its access rules or an upstream change under it.
import { once } from 'node:events';
import { rm, writeFile } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CHROMIUM, expectText, open } from '../support/browser.ts';
import { ACCESS, bearer, key, serve } from '../support/console.ts';
import { scratchFolder } from '../support/environment.ts';
import { connectClient, fixture } from '../support/gateway.ts';

async function kill({ child }) {
  child.kill('SIGKILL');
  await once(child, 'close');
}

/** A way to the gateway that breaks the first connection to send `word`, as its answer begins. */
async function faultyLink({ home }, word) {
  let broken = false;
  const server = createServer((near) => {
    const far = connect(Number(new URL(home).port), '127.0.0.1');
    near.on('data', (sent) => {
      if (broken || !sent.includes(word)) return;
      broken = true;
      far
        .unpipe(near)
        .once('data', () => near.destroy())
        .resume();
    });
    near.on('error', () => {}).on('close', () => far.destroy());
    far.on('error', () => near.destroy());
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { home: `http://127.0.0.1:${server.address().port}/` };
}

const withGuest = (guest) => ({ ...ACCESS, auth: { keys: { ...ACCESS.auth.keys, guest } } });

describe.skipIf(!CHROMIUM)('the console in Chromium', () => {
  test('says when the gateway is frozen, killed or restarted', async () => {
    const gateway = await serve();
    const { page, result, go, field, press, run, signIn } = await open(gateway, '');
    await expectText(page.getByRole('main'), 'Uptime');
    gateway.child.kill('SIGSTOP');
    await expectText(page.getByRole('alert'), 'The gateway has not answered since');
    expect(await page.getByRole('main').innerText()).not.toContain('Uptime');
    gateway.child.kill('SIGCONT');
    await page.getByRole('alert').waitFor({ state: 'detached' });

    await run('import_orders');
    await expectText(result, 'Reading orders');
    await run('book_table');
    await expectText(page.getByRole('dialog'), /^book_table asks/);
    await kill(gateway);
    const second = await gateway.restart();
    await field('guests').fill('2');
    await press('Send answer');
    await expectText(result, /Expired.*Your answer was not used/s);
    await go('tools/import_orders');
    await expectText(result, /No answer.*may have run/s);

    await kill(second);
    const third = await gateway.restart(ACCESS);
    await expectText(page.getByRole('alert'), 'now asks for a key');
    await kill(third);
    await signIn('key-of-guest');
    await expectText(page.getByRole('alert'), 'does not answer');
    expect(await field('API key or access token').inputValue()).toBe('key-of-guest');
  });

  test('runs a write once, though the browser repeats a request whose answer is lost', async () => {
    const gateway = await serve();
    const { result, go, page, run } = await open(await faultyLink(gateway, 'ring_bell'), 'tools');
    await run('ring_bell');
    await expectText(result, 'may have run');
    await go('activity');
    await expectText(page.locator('tbody'), /Refused.*Done/s);
    expect(gateway.log().match(/The bell rang/g)).toHaveLength(1);
  });

  test('follows a key’s rights, and shows it only its own calls', async () => {
    const gateway = await serve(ACCESS);
    const { page, go, field, run, result, signIn } = await open(gateway, '');
    const pages = page.getByRole('navigation', { name: 'Pages' });
    await signIn('key-of-guest');
    await run('fail', { reason: 'No.' });
    await expectText(result, 'No.');
    const ops = await connectClient(gateway.url, { headers: bearer('key-of-ops') });
    for (let calls = 0; calls < 201; calls++)
      await ops.callTool({ name: 'mirror', arguments: { note: '' } });
    await go('activity');
    await expectText(page.locator('tbody code'), /^fail$/);

    await gateway.configure(withGuest(key('key-of-guest', 'admin')));
    await expectText(pages, /^Overview/);
    await expect.poll(() => page.locator('tbody tr').count()).toBe(200);
    await field('Problems').check();
    await expectText(page.locator('tbody'), /fail\s+lab\s+key:guest\s+Error/);
    await go('tools');
    const writer = page.getByRole('link', { name: 'book_table' });
    await writer.waitFor();

    await gateway.configure(ACCESS);
    await expectText(pages, /^Tools/);
    await writer.waitFor({ state: 'detached' });

    await gateway.configure(withGuest(key('key-of-guest', 'gone')));
    await expectText(page.getByRole('alert'), 'no profile');
    await gateway.configure(withGuest(key('key-of-newcomer', 'reader')));
    const session = () =>
      fetch(`${gateway.home}console/api/session`, { headers: bearer('key-of-newcomer') });
    await expect.poll(async () => (await session()).status).toBe(200);
    await page.reload();
    await signIn('key-of-newcomer');
    await go('activity');
    await expectText(page.getByRole('main'), 'No recent calls');
  });

  test('drops findings that an upstream has outlived, and shows why it crashed', async () => {
    const fuse = join(await scratchFolder(), 'fuse');
    const fragile = { command: process.execPath, args: [fixture('fragile-server.js'), fuse] };
    const { page, part, press, run, go, result } = await open(
      await serve({ mcpServers: { fragile } }),
      '',
    );
    const row = part('fragile');
    await expectText(row, 'Connected');
    await press('Run health checks');
    await row.getByLabel('Passed').waitFor();

    await writeFile(fuse, '');
    await expectText(row, /Down.*Last error, \d.*The fuse has blown/s);
    expect(await row.getByLabel('Passed').count()).toBe(0);
    await press('Run health checks');
    await page.getByRole('button', { name: 'Run health checks' }).waitFor();
    expect((await row.innerText()).match(/The fuse has blown/g)).toHaveLength(1);
    await expectText(row.locator('em'), /\w+/);

    await rm(fuse);
    await expectText(row, 'Connected');
    await run('fragile_get_time', { timezone: 'Nowhere' });
    await expectText(result.getByRole('status'), 'Error');
    await go('overview');
    await expectText(row, /Connected.*fragile_get_time answered with an error/s);
  });
});
