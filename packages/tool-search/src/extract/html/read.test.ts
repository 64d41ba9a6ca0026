import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readHtml } from './read.ts';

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
  [
    '<table><thead><th rowspan=2>a<th>b<tfoot><td>sum<td>3<tbody><td rowspan=0><p>x<td><p>1<tr><td>2</table>',
    '|a|b|\n|-|-|\n|x|1|\n|x|2|\n|sum|3|',
  ],
  [
    '<table><tr><th>a<th>b<tr><td><svg><title>No</title></svg><td><i aria-label=Yes></i></table>',
    '|a|b|\n|-|-|\n|No|Yes|',
  ],
  ['<table><tr><th>a<th>b<tr><td><td><table><td>1<td>2</table></table>', '|a|b|\n|-|-|\n||1<br>2|'],
  [
    `<div role=table>${'<div role=row><span role=cell>1</span><span role=cell>2</span></div>'.repeat(2)}`,
    '|1|2|\n|-|-|\n|1|2|',
  ],
  [
    `<div role=grid><div>${'<div role=row><div><span role=cell>1</span></div><span role=cell>2</span></div>'.repeat(2)}`,
    '|1|2|\n|-|-|\n|1|2|',
  ],
  ['Run <code><span class=line>npm i</span></code>.', 'Run `npm i`.'],
  ['<ul><li><p>a<li><input type=checkbox checked disabled>b</ul>', '- a\n- [x] b'],
  ['<ol reversed><li>a<li>b</ol><ol><li value=5>c<li>d</ol>', '2. a\n1. b\n\n5. c\n6. d'],
  ['<q>No</q> <span style="text-decoration:line-through">$20</span>$15', '“No” ~~$20~~$15'],
  [
    '<math><mfrac><msqrt><msup><mi>b</mi><mn>2</mn></msup></msqrt><mn>2</mn></mfrac></math>',
    '$\\frac{\\sqrt{b^{2}}}{2}$',
  ],
  ['So <script type="math/tex">x^2</script>, <code>2<sup>31</sup></code>', 'So $x^2$, `2^31`'],
  ['<pre><code>a\nb</code><code>c</code></pre>', '```\na\nb\nc\n```'],
  [
    '<pre><span class=line>a</span><span class=line>b</span>\n<a href=#3>3</a>c</pre>',
    '```\na\nb\nc\n```',
  ],
  ['<p><b>a<p><b>b<body class=again>', '**a**\n\n**b**'],
  ['<code>cd a<br>rm b</code>', '```\ncd a\nrm b\n```'],
  ['<?xml version="1.0"?><html><head><title/><script src="a"/></head>Hi', 'Hi'],
  [
    '<i>d</i><i>e</i> <b><i>f</i></b><span><b><i>g</i></b></span> <code>h</code><code>i</code>',
    '*de* ***fg*** `hi`',
  ],
  ['a<sup>1</sup><sup>2</sup> <b>b</b> <b>c</b>', 'a<sup>1</sup><sup>2</sup> **b** **c**'],
  ['<ol type=a start=26><li>x<li>y<ol type=I><li value=14>z</ol></ol>', 'z. x\naa. y\n    XIV. z'],
  ['<ol type=a style="list-style: inside lower-roman"><li>x<li type=A>y</ol>', 'i. x\nB. y'],
  ['<ol style="list-style-type:none"><li>(a) x</ol><ol start=-1><li>y</ol>', '- (a) x\n\n-1. y'],
  ['<time datetime=2026-05-16T12:00Z>2 days ago</time>', '2 days ago (2026-05-16)'],
  [
    '<svg><text>Jan</text><text>50</text></svg><svg><text>Logo</text></svg>',
    '[Labels in a drawing: Jan; 50]',
  ],
])('writes %s', (html, expected) => {
  expect(markdown(html)).toBe(expected);
});

const lines = (make) => ['20 * price', '', '  30'].map((code, n) => make(code, n + 1)).join('');

test.each([
  `<pre>${lines((code, n) => `<span class=linenumber>${n}</span><span>${code}\n</span>`)}`,
  `<pre>${lines((code, n) => `<span style="user-select:none"> ${n} </span>${code}\n`)}`,
  `<pre>${lines((code, n) => `<a href=#L${n}>${n}</a>${code}\n`)}`,
  `<pre>${lines((code, n) => `<div><span>${n}</span><div>${code}</div></div>`)}`,
  `<pre>${lines((code, n) => `<div><div class=gutter>${n}</div><div>${code}</div></div>`)}`,
  `<pre class=line-numbers><div class=header>js<button>Copy</button></div>${lines((code) => `${code}<i hidden>tip</i>\n`)}`,
  `<table>${lines((code, n) => `<tr>\n <td data-line-number=${n}></td>\n <td>${code}</td>\n</tr>\n`)}`,
  `<table>${lines((code, n) => `<tr><td class=hljs-ln-numbers>${n}<td class=hljs-ln-code>${code}`)}`,
  `<pre>${lines((code, n) => `<span data-line-number=${n}>${code}</span>\n`)}`,
  `<table><td><pre>1\n2\n3</pre></td> <td> <pre>${lines((code) => `${code}\n`)}</pre> </table>`,
  `<table><td class=gutter><div>1</div><div>2</div><td>${lines((code) => `<div><code>${code.replace(/ /g, '&nbsp;')}</code></div>`)}`,
  `<code><table><td class=lineno>1 2 3<td><pre>${lines((code) => `${code}<br>`)}`,
  `<div class=CodeMirror-code>${lines((code) => `<pre>${code}</pre>`)}`,
])('keeps the lines of %s, without their numbers', (html) => {
  expect(markdown(html)).toBe('```\n20 * price\n\n  30\n```');
});

test('keeps the numbers that belong to the text', () => {
  expect(markdown('<pre><a href=#section-1>1</a>. Scope</pre>')).toBe('```\n1. Scope\n```');
  expect(markdown('<table><tr><td>1<td>a<tr><td>2<td>b</table>')).toBe('|1|a|\n|-|-|\n|2|b|');
});

describe('main content', () => {
  const story = 'The tide comes in twice a day, and goes out again. '.repeat(4).trim();
  test.each([
    `<header>Site</header><main><nav>Up</nav><p>${story}</main><p>Legal`,
    `<div>Teaser</div><article>${story}</article><article>Other</article>`,
    `<div id="menu"><a href="/">Home</a><a href="/a">About</a></div><div>${story}</div><div class="a cookie-banner">OK?</div>`,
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

describe('a page of plain divs', () => {
  const story = 'The tide comes in twice a day, and goes out again. '.repeat(30).trim();
  const links = (word, count = 4) =>
    `<ul>${`<li><a href="/${word}">${word}</a>`.repeat(count)}</ul>`;
  const [menu, wanted] = [links('Menu'), links('Wanted')];

  test.each([
    `<div>${menu}</div><div><h1>Tides</h1><p>${story}</div><div><h4></h4>${menu}</div>`,
    `<p><a href=a>A</a> | <a href=b>B</a> | <a href=c>C</a></p><h1>Tides</h1><p>${story}`,
    `<table><tr><td>${menu}<td><h1>Tides</h1>${story}<tr><td>${menu}</table>`,
    `<div>${'<a href=a><img alt=Menu src=a></a>'.repeat(3)}</div><h1>Tides</h1>${story}`,
  ])('loses its menus, and says so (%#)', (html) => {
    expect(readHtml(html, 'https://sea.example')).toMatchObject({
      text: `# Tides\n\n${story}`,
      notes: [expect.stringContaining('look like menus')],
    });
  });

  test.each([
    ['links within the text', `<div><p>${story}</p>${wanted}</div>`],
    ['links under the title', `<div><h1>Tides</h1></div>${wanted}<div>${story}</div>`],
    ['links after a colon', `<div>${story}</div><p>Get it here:</p>${wanted}`],
    ['references', `<div>${story}</div><div><h2>Sources</h2>${wanted}</div>`],
    ['links under a small heading', `<div>${story}</div><h3>See also</h3>${wanted}`],
    ['a later chapter', `<section>${story}</section><section><h2>B</h2>See${wanted}</section>`],
    ['links after a long table', `<table>${`<tr><td>1<td>${story}`.repeat(2)}</table>${wanted}`],
    ['links in declared content', `<main><div>${story}</div>${wanted}</main>`],
    ['a picture to share', `${story}<p class="has-shares"><a href=a><img alt=Wanted></a>`],
    ['links after a preface', `<div>${story.slice(0, 600)}</div><div>${wanted}</div>`],
    ['an index above small print', `<div><h2>All</h2>${wanted}</div><div>${story}</div>`],
    ['a page of links', `${links('Wanted', 500)}<div>${story.slice(0, 500)}</div>`],
    ['a table of links', `<div>${story}</div><table>${`<tr><td>1<td>${wanted}`.repeat(2)}</table>`],
    ["a restaurant's menu", `<p>${story}</p><ul class="menu"><li>Wanted 4.50</ul>`],
    ["a book's sidebar", `<p>${story}</p><div class="sidebar">Wanted</div>`],
    ['a title in a header', `<header><h1>Wanted</h1></header><p>${story}`],
    ['links under a title that is one', `<main><h1><a href=#t>T</a></h1>${wanted}<p>${story}`],
    ['a lead', `<div><h1>T</h1><p>Wanted ${story.slice(0, 99)}</div><main>${story}</main>`],
    [
      'a summary',
      `<article><h1>T</h1><p>Wanted<div class=content>${story}</div></article>${story.slice(0, 500)}`,
    ],
    ['a warning', `<p>${story}</p><aside class="warning">Wanted</aside>`],
    [
      'a short text beside a long sidebar',
      `<div class="with-sidebar">Wanted ${story.slice(0, 99)}${links('Menu', 30)}</div>${story.slice(0, 150)}`,
    ],
    ['a reply', `<article>${story}</article><article>Wanted ${story.slice(0, 99)}</article>`],
    ['a folded answer', `<p>${story}</p><div class="faq-body" style="display:none">Wanted</div>`],
    ['streamed content', `<p>${story}</p><div hidden id="S:1">Wanted</div>`],
  ])('keeps %s', (_, html) => {
    expect(markdown(html)).toContain('Wanted');
  });

  test('leaves no trace of what is hidden', () => {
    const table = '<table><tr><th>a<th>b<tr hidden><td>x<td>y<tr><td hidden>z<td>1</table>';
    expect(
      markdown(`${story}<div hidden>x</div>End<img hidden alt=x><pre hidden>x</pre>${table}`),
    ).toBe(`${story}\n\nEnd\n\n|a|b|\n|-|-|\n|1||`);
  });

  test('loses no sentence, however it is laid out', async () => {
    const tags = ['div', 'p', 'table', 'tr', 'td', 'h1', 'h2', 'ul', 'li'];
    const piece = fc.constantFrom(...tags.flatMap((tag) => [`<${tag}>`, `</${tag}>`]), menu, story);
    const count = (text) => text.split(story).length;
    const keeps = (pieces) => count(markdown(pieces.join(''))) === count(pieces.join(''));
    await fc.assert(fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), keeps), {
      seed: 1,
    });
  });
});

test("an icon's title is not the page's", () => {
  expect(readHtml('<svg><title>Close</title></svg>Hi').title).toBeUndefined();
});

test('tells where a refresh leads', () => {
  const html = '<meta http-equiv="Refresh" content="0; URL=\'../new\'">';
  expect(readHtml(html, 'https://sea.example/a/b').notes[0]).toContain('https://sea.example/new');
});

test('tells where the frames of an empty page lead', () => {
  const { notes } = readHtml('<frameset><frame src="a.html">', 'https://sea.example');
  expect(notes).toEqual([expect.stringContaining('https://sea.example/a.html')]);
});

test('refuses a table that spans out of all proportion', () => {
  const html = `<table>${'<tr><td colspan=1000>a<td>b'.repeat(1000)}`;
  expect(() => markdown(html)).toThrow('table of over');
});

test('no word is lost, however the tags are mixed up', async () => {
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
  await fc.assert(fc.property(pages, keepsWords), { seed: 1, numRuns: 1000 });
});
