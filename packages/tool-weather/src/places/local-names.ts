import { fold } from './spelling.js';

// The geocoder files these cities under their English names, and nothing in the spelling of "Roma"
// or 東京 says which language's index to search. Each entry is the English name, then the local ones;
// _ stands for a space.
const CITIES = {
  Italy: `Rome Roma,Milan Milano,Naples Napoli,Turin Torino,Genoa Genova,Florence Firenze,
    Venice Venezia,Padua Padova,Syracuse Siracusa,Mantua Mantova`,
  Germany: `Munich München Muenchen,Cologne Köln Koeln,Nuremberg Nürnberg Nuernberg,
    Düsseldorf Duesseldorf,Münster Muenster`,
  Austria: 'Vienna Wien',
  Switzerland: 'Geneva Genève Genf,Zurich Zuerich,Lucerne Luzern',
  Belgium: `Brussels Bruxelles Brussel,Antwerp Antwerpen Anvers,Ghent Gent,Bruges Brugge,
    Ostend Oostende`,
  Netherlands: "The_Hague Den_Haag 's-Gravenhage",
  France: 'Dunkirk Dunkerque',
  Portugal: 'Lisbon Lisboa',
  Spain: 'Seville Sevilla',
  Denmark: 'Copenhagen København Koebenhavn',
  Sweden: 'Gothenburg Göteborg',
  Poland: 'Warsaw Warszawa',
  Czechia: 'Prague Praha,Pilsen Plzeň',
  Romania: 'Bucharest București',
  Serbia: 'Belgrade Beograd Београд',
  Bulgaria: 'Sofia Sofiya',
  Albania: 'Tirana Tiranë',
  Greece: 'Athens Athina Athinai,Heraklion Iraklio Irakleio,Corfu Kerkyra,Rhodes Rodos',
  Cyprus: 'Nicosia Lefkosia Lefkoşa,Limassol Lemesos',
  Russia: 'Moscow Moskva,St_Petersburg Sankt-Peterburg',
  Ukraine: 'Kyiv Kiev Київ',
  Ireland: 'Dublin Baile_Átha_Cliath',
  Israel: 'Jerusalem Yerushalayim',
  Egypt: 'Cairo Al-Qahira,Alexandria Al-Iskandariya',
  Algeria: 'Algiers Alger',
  Morocco: 'Tangier Tanger,Marrakesh Marrakech',
  'Saudi Arabia': 'Riyadh Ar-Riyad',
  Uzbekistan: 'Tashkent Toshkent,Samarkand Samarqand,Bukhara Buxoro',
  Azerbaijan: 'Baku Bakı',
  Thailand: 'Bangkok Krung_Thep',
  Vietnam: 'Hanoi Hà_Nội,Ho_Chi_Minh_City Saigon Sài_Gòn',
  Philippines: 'Manila Maynila',
  Mexico: 'Mexico_City Ciudad_de_México CDMX',
  Cuba: 'Havana La_Habana Habana',
  Guatemala: 'Guatemala_City Ciudad_de_Guatemala',
  Panama: 'Panama_City Ciudad_de_Panamá',
  Japan: `Tokyo 東京 東京都,Osaka 大阪,Kyoto 京都,Yokohama 横浜,Nagoya 名古屋,Sapporo 札幌,Kobe 神戸,
    Fukuoka 福岡,Hiroshima 広島,Sendai 仙台,Nagasaki 長崎,Naha 那覇`,
  Taiwan: 'Taipei 台北 臺北,Taichung 台中 臺中,Tainan 台南 臺南,Kaohsiung 高雄',
};

const KNOWN = new Map(
  Object.entries(CITIES).flatMap(([country, list]) =>
    list.split(/,\s*/).flatMap((entry) => {
      const [name = '', ...local] = entry.split(' ').map((word) => word.replaceAll('_', ' '));
      return local.map((typed) => [fold(typed), { name, country }] as const);
    }),
  ),
);

/** The English name and the country of the well-known city that its people call `typed`. */
export const cityCalled = (typed: string) => KNOWN.get(fold(typed).replace(/市$/, ''));
