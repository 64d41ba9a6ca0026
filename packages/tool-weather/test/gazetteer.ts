/** A synthetic place, with round figures. `names` are those that only one language's index holds. */
export interface Entry {
  /** Its real GeoNames id, where a test finds it by another name. */
  id?: number;
  name: string;
  latitude: number;
  longitude: number;
  feature_code: string;
  population?: number;
  country_code?: string;
  admin1?: string;
  timezone?: string;
  names: Record<string, string>;
}

const ROWS = `
北京|30.7|108.7|PPL||CN|重庆市|Asia/Shanghai
Beijing|39.9075|116.39723|PPLC|19000000|CN|Beijing|Asia/Shanghai|zh:北京市|1816670
Pekin|40.57|-89.64|PPLA2|33000|US|Illinois|America/Chicago
Shanghai|31.22|121.46|PPLA|25000000|CN|Shanghai|Asia/Shanghai|zh:上海|1796236
Hangzhou|30.29|120.16|PPLA|9000000|CN|Zhejiang|Asia/Shanghai|zh:杭州|1808926
Baoding|38.87|115.46|PPLA2|2000000|CN|Hebei|Asia/Shanghai|zh:保定市|1816971
Taipei|25.05|121.53|PPLC|2700000|TW|Taipei|Asia/Taipei|zh:臺北市|1668341
Tokyo|35.69|139.69|PPLC|9700000|JP|Tokyo|Asia/Tokyo|zh:东京|1850147
Seoul|37.57|126.98|PPLC|10000000|KR|Seoul|Asia/Seoul|ko:서울|1835848
Cairo|30.06|31.25|PPLC|9600000|EG|Cairo|Africa/Cairo|ar:القاهرة|360630
Moscow|55.75|37.62|PPLC|10000000|RU|Moscow|Europe/Moscow|ru:Москва|524901
Delhi|28.65|77.23|PPLA|11000000|IN|Delhi|Asia/Kolkata
Đà Nẵng|16.07|108.22|PPLA|1200000|VN|Đà Nẵng|Asia/Ho_Chi_Minh
Łódź|51.77|19.47|PPLA|640000|PL|Łódź Voivodeship|Europe/Warsaw
München|51.6|13.3|PPL|20|DE|Brandenburg|Europe/Berlin
Munich|48.14|11.58|PPLA|1500000|DE|Bavaria|Europe/Berlin|de:München|2867714
Berlin|52.52|13.41|PPLC|3400000|DE|Berlin|Europe/Berlin
Rome|41.89|12.51|PPLC|2300000|IT|Lazio|Europe/Rome|it:Roma|3169070
Roma|-26.57|148.79|PPL|7000|AU|Queensland|Australia/Brisbane
Milan|45.46|9.19|PPLA|1400000|IT|Lombardy|Europe/Rome|it:Milano|3173435
Milano|30.71|-96.86|PPL|400|US|Texas|America/Chicago
Vienna|48.21|16.37|PPLC|1700000|AT|Vienna|Europe/Vienna|de:Wien|2761369
Vienna|38.9|-77.27|PPL|16000|US|Virginia|America/New_York
Wien|39.66|-92.78|PPL||US|Missouri|America/Chicago
Prague|50.09|14.42|PPLC|1200000|CZ|Prague|Europe/Prague|cs:Praha|3067696
Praha|29.67|-97.07|PPL|90|US|Texas|America/Chicago
Lisbon|38.72|-9.13|PPLC|520000|PT|Lisbon|Europe/Lisbon|pt:Lisboa|2267057
Lisboa|-14.1|-63.5|PPL||BO|Beni|America/La_Paz
The Hague|52.08|4.3|PPLG|470000|NL|South Holland|Europe/Amsterdam|nl:Den Haag|2747373
Sevilla|37.38|-5.97|PPLA|700000|ES|Andalusia|Europe/Madrid|en:Seville|2510911
Sevilla|4.27|-75.93|PPLA2|44000|CO|Valle del Cauca|America/Bogota
Oslo|59.91273|10.74609|PPLC|1000000|NO|Oslo|Europe/Oslo
London|51.51|-0.13|PPLC|9000000|GB|England|Europe/London||2643743
London|42.98|-81.23|PPL|420000|CA|Ontario|America/Toronto
Londres|-27.71|-67.13|PPL|2600|AR|Catamarca|America/Argentina/Catamarca
White House|36.47|-86.65|PPL|11000|US|Tennessee|America/Chicago
Casablanca|33.59|-7.61|PPLA|3100000|MA|Casablanca-Settat|Africa/Casablanca||2553604
Monterey|36.6|-121.89|PPL|28000|US|California|America/Los_Angeles
Monterrey|25.68|-100.32|PPLA|1100000|MX|Nuevo León|America/Monterrey||3995465
Greenwich|51.48|0|PPLX|30000|GB|England|Europe/London
Paris|48.85|2.35|PPLC|2100000|FR|Île-de-France|Europe/Paris
Paris|33.66|-95.56|PPLA2|25000|US|Texas|America/Chicago
São Paulo|-23.55|-46.64|PPLA|12000000|BR|São Paulo|America/Sao_Paulo
New York|40.71|-74.01|PPL|8800000|US|New York|America/New_York
Newtown|19.5|-99.2|PPL|100|MX|México|America/Mexico_City
Washington|38.9|-77.04|PPLC|690000|US|District of Columbia|America/New_York||4140963
California|38.3|-76.51|PPL|12000|US|Maryland|America/New_York
Reno|33.67|-95.46|PPL|3000|US|Texas|America/Chicago
Reno|39.53|-119.81|PPLA2|260000|US|Nevada|America/Los_Angeles
Springfield|39.8|-89.64|PPLA|114000|US|Illinois|America/Chicago
Springfield|37.22|-93.3|PPLA2|170000|US|Missouri|America/Chicago
Springfield|42.1|-72.59|PPL|155000|US|Massachusetts|America/New_York
Springfield Manor|39.5|-77.4|PPL||US|Maryland|America/New_York
Port of Spain|10.67|-61.52|PPLC|49000|TT|Port of Spain|America/Port_of_Spain
Sydney|-33.87|151.21|PPLA|5200000|AU|New South Wales|Australia/Sydney
Apia|-13.83|-171.77|PPLC|40000|WS|Tuamasaga|Pacific/Apia
Japan|35.69|139.75|PCLI|126000000|JP||Asia/Tokyo
Landen|50.75|5.08|PPL|14000|BE|Flanders|Europe/Brussels
Tirano|46.22|10.17|PPLA3|8000|IT|Lombardy|Europe/Rome
Tirana|41.33|19.82|PPLC|418000|AL|Tirana|Europe/Tirane||3183875
Lonely Rock|-60.5|-45.5|ISL||||`;

/** The places that the local geocoder knows. */
export const GAZETTEER = ROWS.trim()
  .split('\n')
  .map((row): Entry => {
    const [name = '', north, east, feature_code = '', people, country, admin1, zone, other, id] =
      row.split('|');
    return {
      id: Number(id) || undefined,
      name,
      latitude: Number(north),
      longitude: Number(east),
      feature_code,
      population: Number(people) || undefined,
      country_code: country || undefined,
      admin1: admin1 || undefined,
      timezone: zone || undefined,
      names: other ? Object.fromEntries([other.split(':')]) : {},
    };
  });

const REGIONS_IN_CHINESE: Record<string, string> = {
  Beijing: '北京市',
  Shanghai: '上海市',
  Zhejiang: '浙江',
  Hebei: '河北省',
};

const plain = (name: string) =>
  name
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '');

/** Searches as the geocoder does: in one language, exactly at two characters, by prefix from three. */
export function search(name: string, language: string) {
  const wanted = plain(name);
  const matches = (known = '') =>
    name.length > 2
      ? plain(known).startsWith(wanted)
      : name.length === 2 && plain(known) === wanted;
  const countries = new Intl.DisplayNames(language, { type: 'region' });
  return GAZETTEER.filter((entry) => matches(entry.name) || matches(entry.names[language])).map(
    ({ names, ...entry }) => ({
      ...entry,
      name: names[language] ?? entry.name,
      longitude: entry.longitude || undefined,
      admin1: (language === 'zh' && REGIONS_IN_CHINESE[entry.admin1 ?? '']) || entry.admin1,
      country: entry.country_code && countries.of(entry.country_code),
    }),
  );
}
