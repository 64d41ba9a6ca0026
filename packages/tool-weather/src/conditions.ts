/** The languages that conditions come in. */
export type Language = 'en' | 'zh';

/** The state of the sky. A higher `severity` is worse; its scale is that of WMO codes. */
export type Condition = Record<Language, string> & { severity: number };

const WMO: Record<number, [en: string, zh: string]> = {
  0: ['Clear', '晴'],
  1: ['Mainly clear', '晴间少云'],
  2: ['Partly cloudy', '多云'],
  3: ['Overcast', '阴'],
  45: ['Fog', '雾'],
  48: ['Rime fog', '冻雾'],
  51: ['Light drizzle', '小毛毛雨'],
  53: ['Moderate drizzle', '毛毛雨'],
  55: ['Dense drizzle', '浓毛毛雨'],
  56: ['Light freezing drizzle', '轻微冻毛毛雨'],
  57: ['Dense freezing drizzle', '强冻毛毛雨'],
  61: ['Slight rain', '小雨'],
  63: ['Moderate rain', '中雨'],
  65: ['Heavy rain', '大雨'],
  66: ['Light freezing rain', '小冻雨'],
  67: ['Heavy freezing rain', '强冻雨'],
  71: ['Slight snow', '小雪'],
  73: ['Moderate snow', '中雪'],
  75: ['Heavy snow', '大雪'],
  77: ['Snow grains', '米雪'],
  80: ['Slight rain showers', '小阵雨'],
  81: ['Moderate rain showers', '阵雨'],
  82: ['Violent rain showers', '强阵雨'],
  85: ['Slight snow showers', '小阵雪'],
  86: ['Heavy snow showers', '强阵雪'],
  95: ['Thunderstorm', '雷暴'],
  96: ['Thunderstorm with slight hail', '雷暴伴小冰雹'],
  99: ['Thunderstorm with heavy hail', '雷暴伴大冰雹'],
};

const BY_CODE = new Map<number | null, Condition>(
  Object.entries(WMO).map(([code, [en, zh]]) => [Number(code), { en, zh, severity: Number(code) }]),
);

/** The condition of a WMO weather code. */
export function fromWmo(code: number | null): Condition | null {
  return BY_CODE.get(code) ?? null;
}

const DRY_SYMBOLS = new Map(
  Object.entries({ clearsky: 0, fair: 1, partlycloudy: 2, cloudy: 3, fog: 45 }),
);
const STRENGTHS = [
  { prefix: 'light', en: 'Light', zh: '小', severity: 0 },
  { prefix: '', en: 'Moderate', zh: '中', severity: 2 },
  { prefix: 'heavy', en: 'Heavy', zh: '大', severity: 4 },
];
const FALLS = [
  { en: 'rain', zh: '雨', severity: 61 },
  { en: 'sleet', zh: '雨夹雪', severity: 66 },
  { en: 'snow', zh: '雪', severity: 71 },
];

/** The condition of a MET Norway symbol, such as `lightrainshowers_day`. */
export function fromSymbol(symbol = ''): Condition | null {
  const [name = ''] = symbol.split('_');
  // Two symbols are spelled with a doubled s.
  const [, prefix = '', kind, showers, thunder] =
    /^(light|heavy)?s?(rain|sleet|snow)(showers)?(andthunder)?$/.exec(name) ?? [];
  const strength = STRENGTHS.find((candidate) => candidate.prefix === prefix);
  const fall = FALLS.find(({ en }) => en === kind);
  if (!strength || !fall) return fromWmo(DRY_SYMBOLS.get(name) ?? null);
  return {
    en: `${strength.en} ${fall.en}${showers ? ' showers' : ''}${thunder ? ' with thunder' : ''}`,
    zh: `${showers ? '阵性' : ''}${strength.zh}${fall.zh}${thunder ? '伴雷电' : ''}`,
    severity: fall.severity + strength.severity + (thunder ? 34 : 0),
  };
}

/** The most severe of some conditions. */
export function worst(conditions: (Condition | null)[]): Condition | null {
  const severity = (condition: Condition | null) => condition?.severity ?? -1;
  return conditions.reduce((most, next) => (severity(next) > severity(most) ? next : most), null);
}
