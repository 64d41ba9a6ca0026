import { expect, test } from 'vitest';
import { readHtml } from './read.ts';

const jax = (name, ...parts) => `<mjx-${name}>${parts.join('')}</mjx-${name}>`;
const digit = (n) => jax('mn', `<mjx-c class="mjx-c3${n}"></mjx-c>`);
const chtml = (...parts) => jax('container', jax('math', ...parts));
const g = (kind, ...parts) => `<g data-mml-node="${kind}">${parts.join('')}</g>`;
const glyph = (n, y = 0) =>
  `<g data-mml-node="mn" transform="translate(9,${y})"><use data-c="3${n}"></use></g>`;
const svg = (part) => jax('container', `<svg>${g('math', part)}</svg>`);
const span = (names, ...parts) => `<span class="${names}">${parts.join('')}</span>`;
const stack = (names, ...layers) => span(names, span('vlist', ...layers.map((l) => span('', l))));
const katex = (...parts) => span('katex', span('katex-html', ...parts));

test.each([
  [
    String.raw`$\frac{1}{2} 5^{3}$`,
    chtml(
      jax('mfrac', jax('frac', jax('num', digit(1)), jax('den', digit(2)))),
      jax('msup', digit(5), jax('script', digit(3))),
    ),
  ],
  ['$1_{3}^{2}$', chtml(jax('msubsup', digit(1), jax('script', digit(2), digit(3))))],
  [
    '$1_{3}^{2}$',
    chtml(jax('munderover', jax('over', digit(2)), jax('box', jax('munder', digit(1), digit(3))))),
  ],
  [
    String.raw`$\sqrt[3]{8}$`,
    chtml(jax('mroot', jax('root', digit(3)), jax('surd', jax('mo', '√')), digit(8))),
  ],
  ['[unread formula]', chtml(jax('menclose', digit(5)), digit(3))],
  ['$5^3$', '<mjx-container><mjx-math data-latex="5^3">53</mjx-math></mjx-container>'],
  [String.raw`$\frac{1}{2}$`, svg(g('mfrac', glyph(1), glyph(2), '<rect></rect>'))],
  ['$1_{3}^{2}$', svg(g('msubsup', glyph(1), glyph(2, 400), glyph(3, -200)))],
  [
    String.raw`$\frac{1}{2}5^{3}x_{4}$`,
    katex(
      span('mfrac', stack('vlist-t vlist-t2', 2, '', 1)),
      5,
      span('msupsub', stack('vlist-t', 3)),
      'x',
      span('msupsub', stack('vlist-t vlist-t2', 4)),
    ),
  ],
  ['[unread formula]', katex(span('mtable', stack('vlist-t', 1, 2)))],
  ['[unread formula]', span('MathJax', span('mfrac', 1, 2))],
  [
    '$5^3$',
    `${span('MathJax_Preview', 53)}${span('MathJax', span('', 53))}<script type="math/tex">5^3</script>`,
  ],
  ['$5^3$', `<span class="math-inline" data-math="5^3">${katex(53)}</span>`],
  ['$5^3$', span('mwe-math-element', '<i hidden><math alttext="5^3"></math></i><img alt="5^3">')],
  ['$5^3$', '<img class="latex" alt="5^3" src="a.png">'],
  [
    String.raw`$\frac{1}{2}+1$`,
    '<img src="https://latex.codecogs.com/svg?%5Cfrac%7B1%7D%7B2%7D+1">',
  ],
  [
    String.raw`$\left(a + b\right)^{2}$`,
    '<math><msup><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></msup></math>',
  ],
  ['[unread formula]', '<math><mfrac><mn>1</mn></mfrac></math>'],
])('reads %s (%#)', (formula, html) => {
  expect(readHtml(`<p>So ${html} it is.`, 'https://sea.example').text).toBe(`So ${formula} it is.`);
});
