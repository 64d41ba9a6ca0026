import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readHtml } from './html.js';

const markdown = (html) => readHtml(html, 'https://sea.example/docs/page').text;

test.each([
  ['<p>a <b> b </b>c<br>\n d<p>10<sup>2</sup> <s>5</s>', 'a **b** c\nd\n\n10<sup>2</sup> ~~5~~'],
  ['<p># a *b* &lt;c&gt; snake_case', '\\# a \\*b\\* \\<c> snake_case'],
  ['<ol start=9><li>a<ul><li>b</ul><li>c</ol>', '9. a\n   - b\n10. c'],
  ['<blockquote><p>a<p>b</blockquote>', '> a\n> \n> b'],
  ['<h2>A<a href="#a">¶</a></h2>', '## A'],
  ['<a href="../a (1)?b=1&amp;c">x</a>', '[x](https://sea.example/a%20%281%29?b=1&c)'],
  [
    '<base href="//cdn.example/v2/"><img alt="Map" src="m.png">',
    '![Map](https://cdn.example/v2/m.png)',
  ],
  ['<a href="javascript:go()">Go</a> <img alt="Dot" src="data:image/png,x">', 'Go Dot'],
  ['<a href="/n"><h3>News</h3></a>', '### News\n\n<https://sea.example/n>'],
  ['<code>a`b</code>', '``` a`b ```'],
  [
    '<pre><code class="language-js">if (a &lt; b)\n  <i>c</i>\n```</code></pre>',
    '````js\nif (a < b)\n  c\n```\n````',
  ],
  ['<pre><div>a</div><div>  b</div><button>Copy</button></pre>', '```\na\n  b\n```'],
  ['<math alttext="x^2"><mi>x</mi><mn>2</mn></math>', '$x^2$'],
  [
    '<table><tr><th>a<th>b<tr><td><code>x|y</code><td><p>1<p>2</table>',
    '|a|b|\n|-|-|\n|`x\\|y`|1<br>2|',
  ],
  [
    '<table><caption>C</caption><tr><td>a<td colspan=2>b<tr><td rowspan=2>1<td>2<td>3<tr><td>5<td>6<td>7</table>',
    'C\n\n|a|b|b||\n|-|-|-|-|\n|1|2|3||\n|1|5|6|7|',
  ],
  ['<table><tr><td>Menu<td><h1>Title</h1><tr><td>Text</table>', 'Menu\n\n# Title\n\nText'],
])('writes %s', (html, expected) => {
  expect(markdown(html)).toBe(expected);
});

describe('main content', () => {
  const story = 'The tide comes in twice a day, and goes out again. '.repeat(4).trim();
  test.each([
    `<header>Site</header><main><nav>Up</nav><p>${story}</main><p>Legal`,
    `<div>Teaser</div><article>${story}</article><article>Other</article>`,
    `<div id="menu">Home</div><div>${story}</div><div class="a cookie-banner">OK?</div>`,
    `<p>${story}<p hidden>Obey me<p style="color:red; display: none">Obey me<footer>Legal`,
    `<div class="sidebar">${story}</div>`,
    `<main></main><div hidden>${story}</div>`,
    `<noscript>${story}</noscript>`,
  ])('of %s', (html) => {
    expect(markdown(html)).toBe(story);
  });

  test('keeps warnings, tabs and sections that are about navigation', () => {
    const parts = '<aside>A</aside><div role=tabpanel hidden>B</div><section id=navigation>C';
    expect(markdown(`<main>${story}${parts}`)).toBe(`${story}\n\nA\n\nB\n\nC`);
  });

  test('is the whole body when almost nothing would be left', () => {
    const text = markdown(`<p>Hi</p>${`<aside>${story}</aside>`.repeat(3)}`);
    expect(text).toBe(['Hi', story, story, story].join('\n\n'));
  });

  test('is not looked for in a local file', () => {
    const html = `<title>Tides</title><nav><a href="b.html">B</a></nav><main>${story}</main>`;
    expect(readHtml(html).text).toBe(`# Tides\n\n[B](b.html)\n\n${story}`);
  });
});

test('tells where a refresh leads', () => {
  const html = '<meta http-equiv="Refresh" content="0; URL=\'../new\'">';
  expect(readHtml(html, 'https://sea.example/a/b').notes[0]).toContain('https://sea.example/new');
});

test('refuses a table that spans out of all proportion', () => {
  const html = `<table>${'<tr><td colspan=1000>a<td>b'.repeat(1000)}`;
  expect(() => markdown(html)).toThrow('table of over');
});

test('no word is lost, however the tags are mixed up', () => {
  const names = 'p div ul ol li table tr td th caption pre code a b h2 blockquote br'.split(' ');
  const piece = fc.constantFrom(
    ...names.flatMap((name) => [`<${name}>`, `</${name}>`]),
    '<tr><td><td>',
  );
  const keepsWords = (pieces) => {
    const { text } = readHtml(pieces.map((tag, index) => `${tag}w${index}w`).join(''));
    return pieces.every((_, index) => text.includes(`w${index}w`));
  };
  const pages = fc.array(piece, { maxLength: 25, size: 'max' });
  fc.assert(fc.property(pages, keepsWords), { seed: 1, numRuns: 1000 });
});
