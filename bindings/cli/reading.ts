// Reads the log and the catalogue, and says how they were understood.
import {
  FileError,
  readItems,
  readRatings,
  type Column,
  type FileLayout,
  type Items,
  type Ratings,
  type ReadItemsOptions,
  type ReadOptions,
  type Skipped,
  type Suggestion,
} from 'latentrec/csv';
import { limits, type Id } from 'latentrec/threads';
import type { Say } from './command.js';
import { nameOf, readBytes } from './files.js';
import { asFlags, UsageError, type Arguments, type Flags } from './flags.js';
import { CATALOGUE_FLAGS, LOG_FLAGS } from './options.js';
import { counted, progressOf } from './terminal.js';

/** An error whose message has several lines. */
export class Advice extends Error {
  constructor(readonly lines: string[]) {
    super(lines.join(' '));
  }
}

export type Titles = ReadonlyMap<string, string>;

export const titled = (item: Id, titles?: Titles) =>
  titles?.has(String(item)) ? `${titles.get(String(item))} (${item})` : String(item);

/** The names of a column in a log that holds its items' titles. */
const TITLE = /^(description|title|(product|item|lineitem)[ _]?(name|title|description))$/i;

const advise = ({ options, purpose }: Suggestion, flags: Flags) =>
  `Pass ${asFlags(options, flags)} ${purpose}.`;

function adviceFor(error: unknown, path: string, flags: Flags): unknown {
  if (!(error instanceof FileError)) return error;
  const flag = Object.keys(flags).find((name) => flags[name].option === error.option);
  return new Advice([
    `${nameOf(path)}: ${error.problem}`,
    ...error.suggestions.map((suggestion) => advise(suggestion, flags)),
    ...(flag ? [`Set --${flag}.`] : []),
  ]);
}

const labelOf = ({ name, position }: Column) => (name ? `"${name}"` : `column ${position}`);

function describe(
  columns: Record<string, Column | Column[]>,
  { unread }: FileLayout,
  skipped: Skipped,
  flags: Flags,
): string[] {
  const fields = Object.entries({ ...columns, 'not read': unread })
    .map(([field, each]) => [field, [each].flat().map(labelOf).join(', ')])
    .filter(([, labels]) => labels);
  return [
    ...fields.map(([field, labels]) => `  ${field}: ${labels}`),
    ...skipped.reasons.flatMap(({ count, firstLine, problem, suggestion }) => [
      `  Skipped ${counted(count, 'row')} like line ${firstLine}, where ${problem}`,
      ...(suggestion ? [`    ${advise(suggestion, flags)}`] : []),
    ]),
  ];
}

export interface Log {
  data: Ratings;
  /** What `--json` says of it. */
  report: object;
  /** The items' titles, if the log itself has a column of them, as many shops' exports do. */
  ownTitles(): Promise<Titles | undefined>;
}

export async function readLog(args: Arguments, say: Say): Promise<Log> {
  const [path] = args.positionals;
  const options = args.options<ReadOptions>(LOG_FLAGS);
  const bytes = await readBytes(path, limits.ratingsFileBytes);
  const data = await readRatings(bytes, { ...options, onProgress: progressOf('Reading') }).catch((error) => {
    throw adviceFor(error, path, LOG_FLAGS);
  });
  const { layout, skipped, length: rows } = data;
  const columns = { ...layout.columns, 'user, where that is blank': layout.fallbackUsers ?? [] };
  say(
    `Read ${counted(rows, layout.form === 'list' ? 'row' : 'interaction')} from ${nameOf(path)}, in the form "${layout.form}".`,
    ...describe(columns, layout, skipped, LOG_FLAGS),
  );

  async function ownTitles() {
    const title = layout.unread.find(({ name }) => TITLE.test(name ?? ''))?.name;
    const item = layout.columns.item?.position;
    if (!title) return undefined;
    const chosen = { item, title, text: null, attributes: null };
    const given = { encoding: options.encoding, separator: layout.separator ?? undefined, skipInvalid: true };
    // They only label the samples, so a column that cannot be read as titles is no error.
    return readItems(bytes, { ...given, columns: chosen }).then(
      ({ titles }) => titles,
      () => undefined,
    );
  }
  return { data, report: { rows, layout, skipped }, ownTitles };
}

export const cataloguePath = (args: Arguments) => args.options<{ path: string }>(CATALOGUE_FLAGS).path;

/** The catalogue that `--items` names, if it is given. */
export async function readCatalogue(args: Arguments, say?: Say): Promise<Items | undefined> {
  const { path, ...options } = args.options<ReadItemsOptions & { path: string }>(CATALOGUE_FLAGS);
  if (path === undefined) {
    const unused = asFlags({ ...options, skipInvalid: undefined }, CATALOGUE_FLAGS);
    if (unused) throw new UsageError(`${unused} is for a catalogue, which --items must name.`);
    return undefined;
  }
  const items = await readItems(await readBytes(path, limits.ratingsFileBytes), options).catch((error) => {
    throw adviceFor(error, path, CATALOGUE_FLAGS);
  });
  const { layout, skipped } = items;
  say?.(
    `Read ${counted(idsIn(items).size, 'item')} from ${nameOf(path)}.`,
    ...describe(layout.columns, layout, skipped, CATALOGUE_FLAGS),
  );
  return items;
}

export const idsIn = ({ titles, itemText, itemAttributes }: Items) =>
  new Set([...titles.keys(), ...itemText.keys(), ...itemAttributes.keys()]);
