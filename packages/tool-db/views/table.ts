// The view of a query's result. It gets the rest of the rows as a model would: by the cursor.
import type { View, ViewResult } from '@plugdeck/core';
import type { Column } from '../src/engine.ts';
import type { Cell } from '../src/results/cells.ts';
import type { TableFacts } from '../src/results/pages.ts';
import { holdsNumbers, sortRows } from '../src/results/order.ts';

declare const view: View;

interface Page {
  columns: Column[];
  rows: Cell[][];
  cursor?: string;
  note: string;
}

const PAGE_ROWS = 20;

function element(tag: string, ...children: (Node | string)[]) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const part = (selector: string) => document.querySelector<HTMLElement>(selector) ?? element('p');
const count = (number: number) => number.toLocaleString('en');

function cellContent(cell: Cell) {
  if (cell === null) return [element('i', 'NULL')];
  if (typeof cell !== 'object') return [String(cell)];
  return [cell.cut, element('i', `…(cut, ${cell.bytes} bytes in all)`)];
}

class Table {
  readonly #columns: Column[];
  readonly #args: Record<string, unknown>;
  readonly #facts?: TableFacts;
  /** In the query's order. */
  readonly #rows: Cell[][];
  #cursor?: string;
  #sorted?: { column: number; direction: 1 | -1; rows: Cell[][] };
  #start = 0;
  #busy = false;

  constructor(page: Page, args: Record<string, unknown>, facts?: TableFacts) {
    ({ columns: this.#columns, rows: this.#rows, cursor: this.#cursor } = page);
    this.#args = args;
    this.#facts = facts;
    const headings = page.columns.map(({ name, type }, column) => {
      const button = element('button', name, element('small', type));
      button.onclick = () => void this.#change(() => this.#sortBy(column, type));
      return this.#cell('th', column, button);
    });
    part('thead').replaceChildren(element('tr', ...headings));
    part('#previous').onclick = () => void this.#change(() => this.#turn(-PAGE_ROWS));
    part('#next').onclick = () => void this.#change(() => this.#turn(PAGE_ROWS));
    part('#notes').textContent = facts ? facts.notes.join(' ') : page.note;
    void this.#change(() => this.#turn(0));
  }

  #cell(tag: string, column: number, content: Node) {
    const cell = element(tag, content);
    cell.classList.toggle('number', holdsNumbers(this.#columns[column]?.type ?? ''));
    return cell;
  }

  /** If the rows that it needs cannot be had, the table stays as it was. */
  async #change(work: () => Promise<void>) {
    if (this.#busy) return;
    this.#busy = true;
    part('#failure').textContent = '';
    await work().catch((error: Error) => (part('#failure').textContent = error.message));
    this.#busy = false;
    this.#draw();
  }

  async #load(rows: number) {
    // A saved query takes no `limit`.
    const limit = view.tool === 'query_database' ? 1000 : undefined;
    while (this.#cursor && this.#rows.length < rows) {
      part('#extent').textContent = `Loading rows: ${count(this.#rows.length)}…`;
      const args = { ...this.#args, ...(limit && { limit }), cursor: this.#cursor };
      const page = (await view.call(view.tool, args)).data as Page;
      this.#rows.push(...page.rows);
      this.#cursor = page.cursor;
    }
  }

  async #turn(by: number) {
    const start = Math.max(0, this.#start + by);
    await this.#load(start + PAGE_ROWS);
    if (start < this.#rows.length) this.#start = start;
  }

  /** Up, down, then the query's own order. Sorting only the rows at hand would mislead. */
  async #sortBy(column: number, type: string) {
    await this.#load(Infinity);
    const before = this.#sorted?.column === column ? this.#sorted.direction : undefined;
    const direction = before ? -1 : 1;
    this.#sorted =
      before === -1
        ? undefined
        : { column, direction, rows: sortRows(this.#rows, column, type, direction) };
    this.#start = 0;
  }

  #extent(end: number) {
    const { offset = 0, total, capped } = this.#facts ?? {};
    if (end === 0) return 'No rows';
    const all = total ?? (this.#cursor ? undefined : this.#rows.length);
    const of = all === undefined ? '' : ` of ${capped ? 'more than ' : ''}${count(all)}`;
    const partial = this.#sorted && (capped || offset > 0);
    const caveat = partial ? `. Only rows ${count(offset + 1)}–${count(all ?? 0)} are sorted` : '';
    return `Rows ${count(offset + this.#start + 1)}–${count(offset + end)}${of}${caveat}`;
  }

  #draw() {
    const rows = (this.#sorted?.rows ?? this.#rows).slice(this.#start, this.#start + PAGE_ROWS);
    const cells = (row: Cell[]) =>
      row.map((cell, column) => this.#cell('td', column, element('div', ...cellContent(cell))));
    part('tbody').replaceChildren(...rows.map((row) => element('tr', ...cells(row))));
    document.querySelectorAll('th').forEach((heading, column) => {
      const direction = this.#sorted?.column === column && this.#sorted.direction;
      heading.ariaSort = direction ? (direction === 1 ? 'ascending' : 'descending') : null;
    });
    const end = this.#start + rows.length;
    part('#extent').textContent = this.#extent(end);
    const open = { previous: this.#start > 0, next: end < this.#rows.length || !!this.#cursor };
    for (const [id, enabled] of Object.entries(open)) {
      part(`#${id}`).hidden = !open.previous && !open.next;
      part(`#${id}`).ariaDisabled = String(!enabled);
    }
  }
}

view.onResult(({ data, text, isError, _meta }: ViewResult, args) => {
  const facts = _meta?.['plugdeck/table'] as TableFacts | undefined;
  const tabular = !isError && data !== undefined && facts?.plan === undefined;
  part('table').hidden = part('footer').hidden = !tabular;
  part('#failure').textContent = isError || !data ? text : '';
  part('pre').textContent = facts?.plan ?? '';
  part('#notes').textContent = facts?.notes.join(' ') ?? '';
  if (tabular) new Table(data as Page, args, facts);
});
