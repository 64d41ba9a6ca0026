import { fold } from './spelling.ts';

// The geocoder's hits carry no abbreviations.
const STATES = {
  US: `AL Alabama,AK Alaska,AZ Arizona,AR Arkansas,CA California,CO Colorado,CT Connecticut,
    DE Delaware,DC District of Columbia,DC Washington D.C.,FL Florida,GA Georgia,HI Hawaii,ID Idaho,
    IL Illinois,IN Indiana,IA Iowa,KS Kansas,KY Kentucky,LA Louisiana,ME Maine,MD Maryland,
    MA Massachusetts,MI Michigan,MN Minnesota,MS Mississippi,MO Missouri,MT Montana,NE Nebraska,
    NV Nevada,NH New Hampshire,NJ New Jersey,NM New Mexico,NY New York,NC North Carolina,
    ND North Dakota,OH Ohio,OK Oklahoma,OR Oregon,PA Pennsylvania,RI Rhode Island,SC South Carolina,
    SD South Dakota,TN Tennessee,TX Texas,UT Utah,VT Vermont,VA Virginia,WA Washington,
    WV West Virginia,WI Wisconsin,WY Wyoming`,
  CA: `AB Alberta,BC British Columbia,MB Manitoba,NB New Brunswick,NL Newfoundland and Labrador,
    NS Nova Scotia,NT Northwest Territories,NU Nunavut,ON Ontario,PE Prince Edward Island,QC Quebec,
    SK Saskatchewan,YT Yukon`,
  AU: `ACT Australian Capital Territory,NSW New South Wales,NT Northern Territory,QLD Queensland,
    SA South Australia,TAS Tasmania,VIC Victoria,WA Western Australia`,
};

// What people type, where it differs from the name in Intl.
const COUNTRY_ALIASES = {
  US: 'USA,America,United States of America',
  GB: 'UK,Britain,Great Britain',
  AE: 'UAE',
  CN: "PRC,People's Republic of China",
  HK: 'Hong Kong,香港',
  MO: 'Macao,Macau,澳门',
  KR: 'Korea,Republic of Korea',
  CZ: 'Czech Republic',
  TR: 'Turkey',
  NL: 'Holland,The Netherlands',
  CI: 'Ivory Coast',
  MM: 'Myanmar,Burma',
  CD: 'DRC,DR Congo,Democratic Republic of the Congo',
  PS: 'Palestine',
  VN: 'Viet Nam',
};

/** A country, or one of its states by folded name. */
export interface Region {
  country: string;
  state?: string;
}

const states = Object.entries(STATES).flatMap(([country, list]) =>
  list.split(/,\s*/).map((entry) => {
    const [short = '', ...words] = entry.split(' ');
    return { country, short, state: fold(words.join(' ')) };
  }),
);

let index: Map<string, Region[]> | undefined;

function buildIndex() {
  const regions = new Map<string, Region[]>();
  const add = (name: string, region: Region) =>
    regions.set(fold(name), [...(regions.get(fold(name)) ?? []), region]);
  for (const region of states) for (const name of [region.short, region.state]) add(name, region);
  for (const [country, list] of Object.entries(COUNTRY_ALIASES)) {
    for (const name of list.split(',')) add(name, { country });
  }
  const letters = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'.split('');
  const namers = ['en', 'zh', 'de', 'es', 'fr', 'it', 'pt'].map(
    (language) => new Intl.DisplayNames(language, { type: 'region', fallback: 'none' }),
  );
  for (const country of letters.flatMap((first) => letters.map((second) => first + second))) {
    // Intl also names withdrawn codes, such as DD for Germany.
    if (!namers[0]?.of(country) || new Intl.Locale('und', { region: country }).region !== country)
      continue;
    const names = namers.flatMap((namer) => namer.of(country)?.replace('&', 'and') ?? []);
    for (const name of [country, ...names]) add(name, { country });
  }
  return regions;
}

/** What a name or code may stand for: `CA` is California, and Canada. */
export function regionsNamed(name: string): Region[] {
  index ??= buildIndex();
  return index.get(fold(name)) ?? [];
}

/** Whether this is the full name of a state or province. */
export function isStateName(name: string): boolean {
  const folded = fold(name);
  return states.some(({ state }) => state === folded);
}
