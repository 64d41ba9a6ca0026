import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { findProgram } from './environment.ts';

/** Where Chromium is, or nothing if it is not installed. */
export const CHROMIUM = findProgram('chromium');

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

// The tests of a file share one browser.
let browser;
afterAll(() => browser?.close());

/** Opens the console. `problems` collects console errors and requests to any other origin. */
export async function open({ home }, route, options = {}) {
  browser ??= await chromium.launch({ executablePath: CHROMIUM, args: FLAGS });
  const page = await browser.newPage({ reducedMotion: 'reduce', ...options });
  onTestFinished(() => page.close());
  const problems = [];
  page.on('console', (line) => /error|warning/.test(line.type()) && problems.push(line.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('request', (sent) => {
    if (!sent.url().startsWith(home) && !sent.url().startsWith('data:')) problems.push(sent.url());
  });
  const go = (to) => page.goto(`${home}#/${to}`);
  await go(route);
  const field = (name) => page.getByLabel(name, { exact: true });
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  async function fill(tool, texts = {}) {
    await go(`tools/${tool}`);
    await page.locator('nav [aria-current=true]', { hasText: tool }).waitFor();
    for (const [name, text] of Object.entries(texts)) await field(name).fill(text);
  }
  return {
    page,
    problems,
    go,
    field,
    press,
    fill,
    result: page.getByRole('region', { name: 'Result' }),
    part: (name) => page.getByRole('listitem', { name }),
    run: (tool, texts = {}) => fill(tool, texts).then(() => press('Run')),
    signIn: (key) =>
      field('API key or access token')
        .fill(key)
        .then(() => press('Sign in')),
  };
}

/** Waits until what `locator` finds shows this text. */
export const expectText = (locator, text) =>
  expect.poll(async () => (await locator.allInnerTexts()).join('\n')).toMatch(text);
