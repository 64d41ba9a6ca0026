import { realpath, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { inRepository } from '../../scripts/launch.ts';
import { scratchFolder } from '../support/environment.ts';
import { connectClient } from '../support/gateway.ts';
import { front, listed } from '../support/upstreams.ts';

const answering = {
  capabilities: { elicitation: { form: {}, url: {} }, sampling: { tools: {} } },
  setUp(client) {
    client.setRequestHandler('elicitation/create', () => ({ action: 'decline' }));
    client.setRequestHandler('sampling/createMessage', ({ params }) => ({
      role: 'assistant',
      model: 'test',
      content: params.messages[0].content,
    }));
  },
};

// What each hop adds to a result, and the time of day that some of these servers put in theirs.
function comparable({ _meta, ttlMs: _ttl, cacheScope: _scope, ...result }) {
  const timeless = (key, value) => (key === 'blob' ? atob(value) : value);
  return JSON.parse(JSON.stringify(result, timeless).replace(/\d+:\d\d:\d\d(?:\s[AP]M)?/g, 'TIME'));
}

describe.each(['legacy', 'modern'])('to a %s client', (era) => {
  /** Runs one of the reference servers twice, and returns a check that both give one answer. */
  async function twice(name, args = [], envOf = (_side) => ({})) {
    const bin = inRepository(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
    const up = {
      command: process.execPath,
      args: [bin, ...args],
      env: envOf('proxied'),
      prefix: '',
    };
    const direct = await connectClient(
      { bin, args, env: envOf('direct') },
      { ...answering, era: 'legacy' },
    );
    const { client } = await front({ up }, { ...answering, era });
    const { tools } = await direct.listTools();
    await listed(client, ...tools.map((tool) => tool.name));
    // The gateway starts a required task itself, and lists no `execution`.
    const expected = tools.map((tool) => ({ ...tool, execution: undefined }));
    expect((await client.listTools()).tools).toEqual(expect.arrayContaining(expected));
    return async (method, params) => {
      const answer = (one) => one[method](params).then(comparable);
      expect(await answer(client)).toEqual(await answer(direct));
    };
  }

  it('server-everything gives the same answers', async () => {
    const expectSame = await twice('everything');
    // gzip-file-as-resource is left out: it fetches from the internet.
    for (const [name, args] of Object.entries({
      echo: { message: '你好' },
      'get-sum': { a: 'not a number', b: 2 },
      'get-tiny-image': {},
      'get-annotated-message': { messageType: 'error', includeImage: true },
      'get-resource-links': { count: 3 },
      'get-resource-reference': { resourceType: 'Blob', resourceId: 2 },
      'get-structured-content': { location: 'Chicago' },
      'trigger-long-running-operation': { duration: 0.2, steps: 2 },
      'trigger-elicitation-request': {},
      'trigger-sampling-request': { prompt: 'Hi' },
    })) {
      await expectSame('callTool', { name, arguments: args });
    }
    for (const list of ['listPrompts', 'listResources', 'listResourceTemplates'])
      await expectSame(list);
    await expectSame('getPrompt', { name: 'args-prompt', arguments: { city: 'Oslo' } });
    await expectSame('getPrompt', {
      name: 'resource-prompt',
      arguments: { resourceType: 'Text', resourceId: '1' },
    });
    await expectSame('readResource', { uri: 'demo://resource/dynamic/text/7' });
    await expectSame('readResource', { uri: 'demo://resource/static/document/features.md' });
    await expectSame('complete', {
      ref: { type: 'ref/prompt', name: 'completable-prompt' },
      argument: { name: 'name', value: '' },
      context: { arguments: { department: 'Sales' } },
    });
  });

  it('server-filesystem gives the same answers', async () => {
    const folder = await realpath(await scratchFolder());
    const path = join(folder, 'note.txt');
    await writeFile(path, 'one\r\ntwo 😀\n');
    const expectSame = await twice('filesystem', [folder]);
    for (const [name, args] of Object.entries({
      list_allowed_directories: {},
      read_text_file: { path },
      write_file: { path: join(folder, 'new.txt'), content: 'new' },
      edit_file: { path, edits: [{ oldText: 'one', newText: '1' }], dryRun: true },
      directory_tree: { path: folder },
      get_file_info: { path: join(folder, 'missing') },
    })) {
      await expectSame('callTool', { name, arguments: args });
    }
  });

  it('server-memory gives the same answers', async () => {
    const folder = await scratchFolder();
    const expectSame = await twice('memory', [], (side) => ({
      MEMORY_FILE_PATH: join(folder, side),
    }));
    const entities = ['Ada', 'Bob'].map((name) => ({
      name,
      entityType: 'person',
      observations: [],
    }));
    for (const [name, args] of Object.entries({
      create_entities: { entities },
      create_relations: { relations: [{ from: 'Ada', to: 'Bob', relationType: 'knows' }] },
      add_observations: { observations: [{ entityName: 'Nobody', contents: ['x'] }] },
      search_nodes: { query: 'ada' },
      read_graph: {},
    })) {
      await expectSame('callTool', { name, arguments: args });
    }
  });
});
