import type { Work } from '../../work.js';
import { IdReader, isBlankId, plainText } from '../cells/ids.js';
import type { Catalogue } from '../layout/catalogue.js';
import { plainName } from '../layout/names.js';
import type { Region } from '../layout/region.js';
import type { Items } from '../types.js';
import type { Scanner } from './scanner.js';

/** Reads the attributes in one column. With `isPrefixed`, each has the column's name in front. */
function attributeReader(region: Region, position: number, isPrefixed: boolean) {
  const name = region.nameAt(position);
  const prefix = isPrefixed ? `${name.toLowerCase() || position}:` : '';
  // "Tags" may be listed with commas, while a "brand" may have one in it.
  const hasBars = region.valuesAt(position).some((cell) => cell.includes('|'));
  const between = !hasBars && plainName(name).endsWith('s') ? /[|,;]/ : '|';
  return (cells: string[]) =>
    (cells[position] ?? '')
      .split(between)
      .map((value) => plainText(value.trim()))
      .flatMap((value) => (isBlankId(value) ? [] : prefix + value));
}

/** Reads every row of a catalogue. An item in several rows has its first title and text, and all its attributes. */
export function* readCatalogue(
  scanner: Scanner,
  catalogue: Catalogue,
): Work<Omit<Items, 'layout' | 'skipped'>> {
  const { region, item, title, text, attributes } = catalogue;
  const ids = new IdReader('item', region.cellsAt(item));
  const readers = attributes.map((position) => attributeReader(region, position, attributes.length > 1));
  const [titles, itemText] = [new Map<string, string>(), new Map<string, string>()];
  const tags = new Map<string, Set<string>>();
  const keepFirst = (map: Map<string, string>, id: string, cells: (string | undefined)[]) => {
    const words = cells.filter((cell) => !isBlankId(cell)).join('\n');
    if (words !== '' && !map.has(id)) map.set(id, plainText(words));
  };
  yield* scanner.scan(region, region.width, ({ cells }) => {
    const id = ids.read(cells[item]);
    if (typeof id === 'object') return id;
    if (title !== undefined) keepFirst(titles, id, [cells[title]]);
    keepFirst(
      itemText,
      id,
      text.map((position) => cells[position]),
    );
    for (const name of readers.flatMap((read) => read(cells)))
      tags.set(id, (tags.get(id) ?? new Set<string>()).add(name));
  });
  return {
    titles,
    itemText,
    itemAttributes: new Map(Array.from(tags, ([id, names]) => [id, [...names].sort()])),
  };
}
