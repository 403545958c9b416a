import type { ColumnChoice, Suggestion } from 'latentrec/csv';
import { listed } from '../format.js';
import { wordsForColumn } from './roles.js';

interface Choice {
  label: string;
  /** What it means to leave the option out. */
  blank: string;
  /** Each value of the option, by the words for it. */
  values: Record<string, unknown>;
}

export type ChoiceName = 'encoding' | 'separator' | 'header' | 'form' | 'dateOrder';

/** The reader's options in the page's words. */
export const choices: Record<ChoiceName, Choice> = {
  encoding: {
    label: 'Encoding',
    blank: 'UTF-8',
    values: {
      'Latin-1': 'windows-1252',
      'UTF-16': 'utf-16le',
      'UTF-16 BE': 'utf-16be',
      Cyrillic: 'windows-1251',
      'Shift JIS': 'shift_jis',
      GBK: 'gbk',
    },
  },
  separator: {
    label: 'Separator',
    blank: 'auto',
    values: { commas: ',', semicolons: ';', tabs: '\t', bars: '|', 'double colons': '::', spaces: ' ' },
  },
  header: { label: 'First row', blank: 'auto', values: { 'a header': true, data: false } },
  form: {
    label: 'Form',
    blank: 'auto',
    values: {
      'a list': 'list',
      'a grid': 'grid',
      'a basket to a line': 'baskets',
      'a user and their items to a line': 'user-then-items',
    },
  },
  dateOrder: {
    label: 'Dates',
    blank: 'auto',
    values: { 'day first': 'dmy', 'month first': 'mdy', 'year first': 'ymd' },
  },
};

export function wordsFor(name: ChoiceName, value: unknown): string | undefined {
  return Object.entries(choices[name].values).find(([, each]) => each === value)?.[0];
}

/** What a button that follows `suggestion` says. */
export function labelOf({
  options: { columns = {}, skipInvalid, unrated, events, ...others },
}: Suggestion): string {
  const steps = [
    ...Object.entries(columns as Record<string, ColumnChoice | ColumnChoice[] | null>).map(
      ([role, choice]) =>
        choice === null
          ? `read no ${role}`
          : `read ${[choice].flat().map(wordsForColumn).join(' or else ')} as the ${role}`,
    ),
    ...Object.entries(others).map(([name, value]) => {
      const subject =
        { header: 'the first row as', separator: 'cells between', dateOrder: 'dates' }[name] ?? 'it as';
      return `read ${subject} ${wordsFor(name as ChoiceName, value)}`;
    }),
    ...(unrated ? [`read ${listed(unrated.map(String))} as no rating`] : []),
    ...Object.entries(events ?? {}).map(([event, weight]) => `count “${event}” as ${weight}`),
    ...(skipInvalid ? ['skip the faulty rows'] : []),
  ];
  const text = listed(steps) || 'read it anyway';
  return text[0].toUpperCase() + text.slice(1);
}
