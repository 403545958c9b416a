import type { ColumnChoices } from '../types.js';

export type Field = keyof ColumnChoices;

export const FIELDS: readonly Field[] = ['user', 'item', 'rating', 'weight', 'time', 'event'];

export const isIdField = (field: Field) => field === 'user' || field === 'item';

/** What a column's name says about it. */
export interface Meaning {
  field: Field;
  /** The name without an ending such as "id". */
  stem: string;
  /** A weak name counts only where the header has no strong one for the field: `title` beside `movieId`. */
  isWeak: boolean;
  /** `product_id` is preferred to `product`. */
  isIdentifier: boolean;
}

const STEMS: Record<Field, { strong: string; weak: string }> = {
  user: {
    strong:
      'user customer cust client member visitor reviewer rater reader listener viewer shopper buyer person ' +
      'player student subscriber uid usuario utilisateur benutzer nutzer kunde cliente utente',
    weak: 'account profile session email who',
  },
  item: {
    strong:
      'item product movie film book song track article video game anime show recipe joke business ' +
      'restaurant course sku lineitemsku asin isbn stockcode iid artikel produkt produit producto articulo pelicula',
    weak: 'title titel titre titulo artist album content page url post place',
  },
  rating: {
    strong: 'rating ratings stars star score bewertung calificacion valoracion',
    weak: 'rate overall grade vote preference note nota',
  },
  weight: {
    strong: 'weight count plays playcount quantity lineitemquantity qty confidence',
    weak: 'clicks views purchases listens visits units frequency playtime',
  },
  time: {
    strong: 'time timestamp date datetime ts ratedat datum fecha',
    weak: 'createdat created when',
  },
  event: {
    strong: 'event eventtype eventname action actiontype behavior behaviour behaviortype interactiontype',
    weak: 'type kind activity interaction',
  },
};

/** Weak names that are known by their last word, such as `Book-Rating` and `event_time`. */
const LAST_WORDS: [Field, RegExp][] = [
  ['rating', /^(?!av|mean|imdb|age|content|num).*rating$/],
  ['rating', /^(user|my|review)(score|stars)$/],
  ['weight', /^(click|view|listen|purchase|visit|order)count$/],
  [
    'time',
    /^(event|order|invoice|purchase|transaction|click|view|visit|review|rating|watch(?=date))(date|time)$/,
  ],
  ['time', /timestamp(ms|utc)?$|^unix.*time$|^date(rated|watched)$|^(viewed|clicked|purchased|watched)at$/],
];

const BY_STEM = new Map(
  FIELDS.flatMap((field) =>
    Object.entries(STEMS[field]).flatMap(([strength, stems]) =>
      stems.split(' ').map((stem) => [stem, { field, stem, isWeak: strength === 'weak' }] as const),
    ),
  ),
);

const LONGEST_NAME = 100;

/** A name without case, accents, punctuation, a unit in brackets or a type such as `:token`. */
export function plainName(name: string): string {
  if (name.length > LONGEST_NAME) return name;
  return name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/(?<=.)[([].*|:(?:token|float)(?:_seq)?$|[^\p{L}\p{N}]/gu, '');
}

export function meaningOf(name: string): Meaning | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const plain = plainName(name);
  const whole = BY_STEM.get(plain);
  if (whole) return { ...whole, isIdentifier: false };
  const isLabel = /(name|title|description)$/.test(plain);
  const part = BY_STEM.get(
    plain.replace(/^id|(uuid|id|idx|no|nr|number|code|key|name|title|description)$/, ''),
  );
  if (part && isIdField(part.field))
    return { ...part, isWeak: part.isWeak || isLabel, isIdentifier: !isLabel };
  const field = LAST_WORDS.find(([, pattern]) => pattern.test(plain))?.[0];
  return field && { field, stem: plain, isWeak: true, isIdentifier: false };
}

/** A header that names fields has them among this many columns. Only grids are wider. */
const MOST_NAMED_COLUMNS = 256;

export const meaningsOf = (cells: string[]) => cells.slice(0, MOST_NAMED_COLUMNS).map(meaningOf);

/** The positions in `cells` of the names that match `pattern` once they are plain. */
export const positionsLike = (pattern: RegExp, cells: string[] = []) =>
  cells
    .slice(0, MOST_NAMED_COLUMNS)
    .flatMap((name, at) => (name.length <= LONGEST_NAME && pattern.test(plainName(name)) ? at : []));

/** The names of a column that tells one order or visit from another, which can stand in for the user. */
export const VISIT =
  /^(user)?(order|invoice|basket|cart|transaction|receipt|session|visit)(id|no|nr|number)?$/;

/** The positions in `cells` that `name` could mean: exact matches, or else those that differ only in spelling. */
export function positionsOf(name: string, cells: string[]): number[] {
  const where = (names: string[], wanted: string) => names.flatMap((cell, at) => (cell === wanted ? at : []));
  const names = cells.slice(0, MOST_NAMED_COLUMNS);
  const exact = where(names, name.trim());
  return exact.length > 0 || plainName(name) === '' ? exact : where(names.map(plainName), plainName(name));
}

/** Whether a name says that its column holds something other than an opinion. */
export const isBystander = (name: string) =>
  /^$|^unnamed|(id|index|order|price|amount|total|cost|revenue|position|rank|age|year|category|type)$/.test(
    plainName(name).slice(-LONGEST_NAME),
  );
