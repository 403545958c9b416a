import Papa from 'papaparse';

const TITLE_HEADING = /^(\w+[ _])?(title|name)$/i;
const ID_HEADING = /^(item|sku|isbn|\w*[ _]?id)$/i;

/** Titles by id: from the columns that a header names as such, or else from the first two. */
export async function readTitles(file: Blob, encoding = 'utf-8'): Promise<Map<string, string>> {
  const text = new TextDecoder(encoding).decode(await file.arrayBuffer());
  const { data: lines } = Papa.parse<string[]>(text, {
    delimitersToGuess: ['::', '\t', '|', ';', ','],
    skipEmptyLines: 'greedy',
    // The same form as the ids that `readRatings` returns.
    transform: (cell) => cell.trim().normalize(),
  });
  const columnOf = (heading: RegExp) => lines[0]?.findIndex((cell) => heading.test(cell)) ?? -1;
  const named = columnOf(TITLE_HEADING);
  const title = named < 0 ? 1 : named;
  const id = named < 0 ? 0 : Math.max(columnOf(ID_HEADING), named === 0 ? 1 : 0);

  const rows = lines.slice(named < 0 ? 0 : 1).filter((cells) => cells[id] && cells[title]);
  if (rows.length === 0) throw new Error('A titles file needs an item id and a title on each line.');
  return new Map(rows.map((cells) => [cells[id], cells[title]]));
}
