/** The `view` of a tool that answers with a page of rows. */
export const TABLE_VIEW = new URL('../dist/assets/views/table.html', import.meta.url);
