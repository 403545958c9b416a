// The flags that several commands share.
import { algorithms, type AlgorithmSpec, type OptionSpec } from 'latentrec/threads';
import {
  column,
  count,
  flagsFor,
  named,
  number,
  numberIn,
  numbers,
  numbersByName,
  oneOf,
  text,
  type Flag,
  type Flags,
  type Value,
} from './flags.js';

const columnFlag = (field: string, help: string, repeats = false): Flag => ({
  option: `columns.${field}`,
  value: column,
  help,
  repeats,
});

const FILE_OPTIONS = {
  header: { value: named({ yes: true, no: false }), help: 'Whether the first row names the columns' },
  separator: {
    value: named({ comma: ',', semicolon: ';', tab: '\t', bar: '|', colons: '::', space: ' ' }),
    help: 'What separates the cells',
  },
  encoding: { value: text('LABEL'), help: 'Such as windows-1252 or utf-16le; UTF-8 by default' },
};

const SKIPPING = flagsFor({
  skipInvalid: { help: 'Leave out faulty rows, such as returns, and count them' },
});

export const LOG_FLAGS: Flags = {
  'user-column': columnFlag('user', 'Who chose. Repeat it to fall back on another where it is blank', true),
  'item-column': columnFlag('item', 'What they chose'),
  'rating-column': columnFlag('rating', 'What they thought of it'),
  'weight-column': columnFlag('weight', 'How many, or how often'),
  'time-column': columnFlag('time', 'When'),
  'event-column': columnFlag('event', 'The kind of event'),
  ...flagsFor({
    events: {
      value: numbersByName('KIND=WEIGHT,...'),
      help: 'Such as view=1,purchase=5. Other kinds are left out',
    },
    unrated: { value: numbers('NUMBER,...|none'), help: 'The numbers that mean "no rating"' },
    form: { value: oneOf(['list', 'grid', 'baskets', 'user-then-items']), help: 'How the rows are laid out' },
    dateOrder: { value: oneOf(['dmy', 'mdy', 'ymd']), help: 'For dates such as 01/02/2024' },
    ...FILE_OPTIONS,
  }),
  ...SKIPPING,
};

export const CATALOGUE_FLAGS: Flags = {
  items: {
    option: 'path',
    value: text('FILE'),
    help: 'A catalogue, with titles, descriptions or categories',
  },
  'id-column': columnFlag('item', "The item's id"),
  'title-column': columnFlag('title', 'Its title'),
  'text-column': columnFlag('text', 'Words that describe it; may be repeated', true),
  'attributes-column': columnFlag('attributes', 'Its categories or tags; may be repeated', true),
  ...flagsFor(FILE_OPTIONS, 'items-'),
  ...SKIPPING,
};

function valueFor(spec: OptionSpec): Value | undefined {
  if (spec.kind === 'choice') return oneOf(spec.choices);
  if (spec.kind === 'integer' || spec.kind === 'number') return number;
  if (spec.kind !== 'rates') return undefined;
  const parts = numbersByName('NUMBER|PART=NUMBER,...');
  return { ...parts, parse: (given) => number.parse(given) ?? parts.parse(given) };
}

/** A flag for each option in the table of algorithms that can be typed. */
export function algorithmFlags({ options }: AlgorithmSpec): Flags {
  const entries = Object.entries(options).map(
    ([name, spec]) => [name, { help: spec.meaning, value: valueFor(spec) }] as const,
  );
  return flagsFor(Object.fromEntries(entries.filter(([, { value }]) => value)));
}

export const TRAINING_FLAGS = flagsFor({
  algorithm: {
    value: oneOf(Object.keys(algorithms)),
    help: 'auto by default. With --help, shows the flags of that algorithm',
  },
  seed: { value: numberIn(0, Infinity, true), help: 'The same log, flags and seed give the same model' },
  scale: { value: numbers('MIN,MAX'), help: 'The range of the ratings; by default the range seen' },
  threads: { value: count, help: 'By default one per core, up to 8' },
});

export const MIN_USERS_FLAG = flagsFor({
  minUsers: { value: count, help: 'Publish only what rests on this many users; 5 by default' },
});
