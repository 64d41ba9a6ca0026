import { connect } from '@plugdeck/core/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startDify } from '../test/dify.ts';
import plugin from './index.ts';

async function open({ apiKey = 'app-chat', required = '', ...config } = {}) {
  const dify = await startDify({ required });
  const deck = await connect(plugin, { config: { url: dify.url, apiKey, ...config } });
  onTestFinished(async () => {
    await deck.close();
    await dify.close();
  });
  const ask = (args = {}, options = {}) =>
    deck.call('generate_dify', { message: '你好', ...args }, options);
  /** Asks an app that sends these events and hangs up. */
  const hear = (events) => {
    dify.control.script = (send, response) => {
      events.forEach(send);
      response.end();
    };
    return ask();
  };
  return { ...deck, dify, ask, hear };
}

const say = (answer, event = 'message') => ({ event, answer });
const END = { event: 'message_end' };
const STARTED = { event: 'workflow_started' };
const finished = (status, error = null) => ({
  event: 'workflow_finished',
  data: { status, error },
});

describe('answers', () => {
  test.each(['chat', 'advanced-chat', 'agent-chat', 'agent'])(
    'a %s app answers once, with progress',
    async (mode) => {
      const onprogress = vi.fn();
      const { text, data } = await (await open({ apiKey: `app-${mode}` })).ask({}, { onprogress });
      expect(data.answer).toBe('You said: 你好');
      expect(text).toContain(`conversation_id: ${data.conversation_id}`);
      expect(onprogress).toHaveBeenCalled();
    },
  );

  test('citations come in text and in data', async () => {
    const { text, data } = await (await open()).ask();
    expect(data.citations).toEqual([
      {
        document: 'leave.md',
        knowledge_base: 'Handbook',
        score: 0.8,
        excerpt: 'Leave is 25 days.',
      },
    ]);
    expect(text).toContain('1. leave.md (Handbook): Leave is 25 days.');
  });

  test.each([
    [
      'moderation',
      [say('rude'), say('Withheld.', 'message_replace'), END],
      { answer: 'Withheld.' },
    ],
    [
      'thinking',
      [say('<thi'), say('nk>Hmm</think>\nUse <think>x</think>.'), END],
      { answer: 'Use <think>x</think>.' },
    ],
    [
      'unknown events',
      [{ event: 'news', answer: 'x', data: 3 }, say('A'), { ...END, metadata: [] }],
      { answer: 'A' },
    ],
    ['an outcome before the end', [STARTED, say('A'), finished('succeeded'), END], { answer: 'A' }],
    ['an end without an outcome', [STARTED, say('A'), END], { answer: 'A' }],
    [
      'failed steps',
      [STARTED, say('A'), END, finished('partial-succeeded')],
      { notes: ['Some steps of the workflow failed.'] },
    ],
    [
      'only a file',
      [{ event: 'message_file', url: 'https://a.test/b.png' }, END],
      { files: ['https://a.test/b.png'], notes: ['The app answered with no text.'] },
    ],
  ])('a stream with %s', async (_, events, expected) => {
    expect((await (await open()).hear(events)).data).toMatchObject(expected);
  });

  test('a long answer comes whole, in parts, from one message, to its caller alone', async () => {
    const deck = await open();
    const whole = `a${'😀'.repeat(15_000)}`;
    const parts = [(await deck.hear([say(whole), END])).data];
    const cursorOf = ({ more }) => /"(.+)"/.exec(more)[1];
    while (parts.at(-1).more)
      parts.push((await deck.call('read_dify_answer', { cursor: cursorOf(parts.at(-1)) })).data);
    expect(parts.map(({ answer }) => answer.isWellFormed())).toEqual([true, true, true]);
    expect(parts.map(({ answer }) => answer).join('')).toBe(whole);
    expect(deck.dify.messages()).toHaveLength(1);
    const other = await deck.as('other');
    expect((await other.call('read_dify_answer', { cursor: cursorOf(parts[0]) })).isError).toBe(
      true,
    );
  });
});

describe('conversations', () => {
  test('continue for their caller, and for no other', async () => {
    const deck = await open();
    const { conversation_id } = (await deck.ask({ conversation_id: '' })).data;
    expect((await deck.ask({ conversation_id })).data.conversation_id).toBe(conversation_id);
    const other = await deck.as('someone@example.com');
    expect((await other.call('generate_dify', { message: 'Hi', conversation_id })).text).toContain(
      'Conversation Not Exists',
    );
    expect(JSON.stringify(deck.dify.messages())).not.toContain('someone');
  });

  test('an invented id is refused unsent', async () => {
    const deck = await open();
    expect((await deck.ask({ conversation_id: 'new' })).text).toContain('leave it out');
    expect(deck.dify.requests).toEqual([]);
  });

  test("a missing input is answered with the app's inputs, which add to the configured ones", async () => {
    const deck = await open({ required: 'team', inputs: { tone: 'dry' } });
    expect((await deck.ask()).text).toContain('inputs are: team (required, one of a | b)');
    expect((await deck.ask({ inputs: '{"team":"a"}' })).isError).toBe(false);
    expect(deck.dify.messages()[1].inputs).toEqual({ tone: 'dry', team: 'a' });
  });
});

describe('failures', () => {
  test.each([
    [
      [say('Half'), { event: 'error', code: 'provider_quota_exceeded', message: 'No credit' }],
      'No credit',
      0,
    ],
    [[say('Half'), { code: 'completion_request_error', message: 'Old style' }], 'Old style', 0],
    [[STARTED, say('Half'), finished('failed', 'Node broke')], 'Node broke', 0],
    [[STARTED, say('Half'), END, finished('stopped')], 'stopped in Dify', 0],
    [
      [STARTED, { event: 'human_input_required' }, { event: 'workflow_paused' }],
      'fills in its form',
      0,
    ],
    [[say('Half')], 'ended before the answer did', 1],
    [[say('Half'), say(null), END], 'without its text', 1],
  ])('%j is an error, never half an answer', async (events, cause, stops) => {
    const deck = await open();
    const { isError, text } = await deck.hear(events);
    expect([isError, deck.dify.messages().length, deck.dify.stopped.length]).toEqual([
      true,
      1,
      stops,
    ]);
    expect(text).toMatch(new RegExp(`${cause}.*conversation_id`));
    expect(text).not.toContain('Half');
  });

  test.each([
    [
      (response) =>
        response.writeHead(429, { 'retry-after': '0' }).end('{"code":"too_many_requests"}'),
      'Try again',
    ],
    [(response) => response.writeHead(429).end('{"code":"rate_limit_error"}'), 'will not help'],
    [(response) => response.writeHead(502).end('<html>'), 'HTTP 502'],
    [(response) => response.setHeader('content-type', 'text/html').end('<html>'), 'ends in /v1'],
    [(response) => response.end('data: {"event":"mess\n\n'), 'damaged event'],
    [(response) => response.destroy(), 'broke off'],
  ])('a message is never sent twice (%#)', async (answer, cause) => {
    const deck = await open();
    deck.dify.control.script = (_, response) => answer(response);
    expect(await deck.ask()).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
    expect(deck.dify.messages()).toHaveLength(1);
  });

  test('pings do not extend the deadline', async () => {
    const deck = await open({ timeoutSeconds: 0.3 });
    deck.dify.control.script = (_, response) => {
      const timer = setInterval(() => response.write('event: ping\n\n'), 20);
      response.on('close', () => clearInterval(timer));
    };
    expect((await deck.ask()).text).toContain('within 0.3 s');
  });

  test.each(['after', 'before'])('cancelling %s the first event stops the task', async (when) => {
    const deck = await open();
    const controller = new AbortController();
    deck.dify.control.script = async (send) => {
      if (when === 'before') controller.abort();
      await deck.client.listTools();
      send(say('Half'));
    };
    const options = { signal: controller.signal, onprogress: () => controller.abort() };
    await expect(deck.ask({}, options)).rejects.toThrow(/abort/i);
    await expect.poll(() => deck.dify.stopped).toHaveLength(1);
  });

  test.each([
    ['app-wrong-key', 'API Access'],
    ['app-workflow', 'chatbot, chatflow or agent'],
  ])(
    'the key %s is explained, by a call and by the check, and not repeated',
    async (apiKey, advice) => {
      const deck = await open({ apiKey });
      const [{ text }, [finding]] = [await deck.ask(), await deck.check()];
      expect(finding.ok).toBe(false);
      for (const said of [text, JSON.stringify(finding)]) {
        expect(said).toContain(advice);
        expect(said).not.toContain(apiKey);
      }
    },
  );
});

describe('set-up', () => {
  test('without a key there are no tools, and naming the plugin says what is missing', async () => {
    const deck = await connect(plugin, {
      named: false,
      env: { DIFY_API_KEY: ' ', DIFY_API_URL: 'nonsense' },
    });
    onTestFinished(() => deck.close());
    expect((await deck.client.listTools()).tools).toEqual([]);
    await expect(connect(plugin, { named: true })).rejects.toThrow('DIFY_API_KEY');
  });

  test.each(['', '/', '/v1/', '/v1/chat-messages'])('DIFY_API_URL may end in %j', async (path) => {
    const { dify } = await open();
    const env = { DIFY_API_KEY: 'app-chat\r\n', DIFY_API_URL: dify.url.replace('/v1', path) };
    const deck = await connect(plugin, { env, config: { url: 'http://127.0.0.1:1' } });
    onTestFinished(() => deck.close());
    expect(await deck.check()).toEqual([
      { ok: true, message: 'generate_dify reaches the app "Helpdesk".' },
    ]);
  });

  test('each app is a tool with its own description and key', async () => {
    const apps = { ask_legal: { apiKey: 'app-agent', description: 'Ask about contracts.' } };
    const deck = await open({ description: 'Ask about leave.', apps });
    const { tools } = await deck.client.listTools();
    const described = Object.fromEntries(tools.map(({ name, description }) => [name, description]));
    expect(described).toMatchObject({
      generate_dify: 'Ask about leave.',
      ask_legal: 'Ask about contracts.',
    });
    await deck.call('ask_legal', { message: 'Hi' });
    expect(deck.dify.requests.map(({ headers }) => headers.authorization)).toEqual([
      'Bearer app-agent',
    ]);
  });
});
