/** One thing that a user can ask for, at a size: 1 is usual, 10 is ten times that. */
export interface Feature {
  name: string;
  /** What the usual size is. Without it the feature has one size. */
  usual?: string;
  method?: 'resources/read' | 'prompts/get';
  /** `run` differs on each request, so that no cache answers it. */
  args?(size: number, run: number): Record<string, unknown>;
  /** What a right answer holds. */
  holds: string;
}

const repeated = (count: number, part: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => part(index));
const code = (size: number) => repeated(100 * size, (n) => `const v${n} = f(${n});`).join('\n');
const point = (run: number, index = 0) =>
  `${(run % 120) / 2},${index * 3 + Math.floor(run / 120) / 2}`;
const prompt = (name: string, args: Feature['args'], holds: string, usual?: string): Feature => ({
  name,
  method: 'prompts/get',
  args,
  holds,
  usual,
});
const resource = (name: string, holds: string): Feature => ({
  name,
  method: 'resources/read',
  holds,
});
const withCode = (size: number) => ({ code: code(size) });

/** Every built-in tool, resource and prompt that needs no write access. `pages` serves HTML. */
export const features = (pages: string): Feature[] => [
  {
    name: 'echo',
    usual: '2,000 characters',
    args: (size) => ({ message: 'ab'.repeat(1000 * size) }),
    holds: 'abab',
  },
  { name: 'get_time', args: () => ({ timezone: 'Asia/Kathmandu' }), holds: '+05:45' },
  {
    name: 'convert_time',
    args: () => ({ time: '2027-06-01 09:00', from: 'UTC', to: 'Asia/Tokyo' }),
    holds: '18:00',
  },
  {
    name: 'calculate',
    usual: '20 terms',
    args: (size, run) => ({
      expression: repeated(20 * size, (n) => `sqrt(${n + run})`).join(' + '),
    }),
    holds: 'Approximate',
  },
  {
    name: 'query_database',
    usual: '100 rows',
    args: (size) => ({
      query: `with recursive n(i) as (select 1 union all select i + 1 from n where i < ${100 * size}) select i, i * 1.5, 'row ' || i from n`,
      limit: 100 * size,
    }),
    holds: 'row 100',
  },
  { name: 'describe_database', args: () => ({}), holds: 'order_items' },
  { name: 'get_current_weather', args: (_, run) => ({ city: point(run) }), holds: 'Open-Meteo' },
  { name: 'get_air_quality', args: (_, run) => ({ city: point(run) }), holds: 'Open-Meteo' },
  {
    name: 'compare_weather',
    args: (_, run) => ({ city1: point(run), city2: point(run, 1) }),
    holds: 'Open-Meteo',
  },
  {
    name: 'get_weather_forecast',
    usual: '1 day by the hour',
    args: (size, run) => ({ city: point(run), days: size, hourly: true }),
    holds: 'Open-Meteo',
  },
  {
    name: 'weather_chart',
    usual: '1 day',
    args: (size, run) => ({ city: point(run), days: size }),
    holds: 'image/png',
  },
  {
    name: 'batch_weather_report',
    usual: '5 places',
    args: (size, run) => ({ cities: repeated(5 * size, (n) => point(run, n)) }),
    holds: 'Open-Meteo',
  },
  {
    name: 'search_weather',
    usual: '3 years',
    args: (size, run) => ({
      city: point(run),
      start_date: '1970-01-01',
      end_date: `${1969 + 3 * size}-12-31`,
    }),
    holds: '1971',
  },
  {
    name: 'search_web',
    usual: '2 results',
    args: (size, run) => ({ query: `tides ${run}`, maxResults: 2 * size }),
    holds: 'Result 1',
  },
  {
    name: 'fetch_page',
    usual: '50 kB of HTML',
    args: (size, run) => ({ url: `${pages}/page?size=${size}&run=${run}` }),
    holds: 'Paragraph 9',
  },
  {
    name: 'search_documents',
    usual: '2 words',
    args: (size, run) => ({ query: repeated(2 * size, (n) => `topic${(n + run) % 50}`).join(' ') }),
    holds: 'topic',
  },
  {
    name: 'read_document',
    usual: '20 kB',
    args: (size) => ({ path: `size${size}.md` }),
    holds: 'topic7',
  },
  {
    name: 'generate_dify',
    usual: '500 characters',
    args: (size) => ({ message: 'word '.repeat(100 * size) }),
    holds: 'You said',
  },
  resource('system://info', 'node'),
  resource('config://app', 'plugdeck'),
  resource('help://usage', 'calculate'),
  resource('weather://cities/supported', 'weather://'),
  resource('weather://cities/Berlin/current', 'Berlin'),
  resource('weather://cities/Berlin/detail', 'Berlin'),
  resource('weather://cities/Berlin/history', 'Berlin'),
  prompt('code_review', withCode, 'v99', '100 lines'),
  prompt('analyze_code', withCode, 'v99', '100 lines'),
  prompt('generate_unit_test', withCode, 'v99', '100 lines'),
  prompt(
    'format_json',
    (size) => ({ json: JSON.stringify(repeated(200 * size, String)) }),
    '199',
    '200 values',
  ),
  prompt('generate_docs', () => ({ topic: 'tides' }), 'tides'),
  prompt('weather-analysis', (_, run) => ({ city: point(run) }), 'Open-Meteo'),
  prompt(
    'city-comparison',
    (_, run) => ({ city1: point(run), city2: point(run, 1) }),
    'Open-Meteo',
  ),
];
