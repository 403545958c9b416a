import { show } from '../../errors.js';
import type { Work } from '../../work.js';
import { Refusal } from '../refusal.js';
import type { FileOptions, Separator } from '../types.js';
import { delimitedBatches } from './delimited.js';
import { sampleOf, showCells, type Expectation, type Row, type Sheet } from './sheet.js';

/** Between equals, the first wins. */
export const SEPARATORS: readonly Separator[] = ['\t', '::', ',', ';', '|', ' '];

/** These also occur inside ids, so a tie between two of them cannot be settled. */
const PUNCTUATION: readonly Separator[] = [',', ';', '|'];

/** The start of a file, split at one separator. */
interface Trial {
  separator: Separator;
  /** The rows whose quotes are sound. Quotes are often malformed under the wrong separator. */
  sample: Row[];
  firstFaulty?: Row;
  /** Kinds of evidence for the separator, weightiest first. */
  merits: number[];
}

const hasOtherSeparator = (cell: string) => /[\t,;|]|::/.test(cell);

function meritsOf(sample: Row[], separator: Separator, expected: Expectation): number[] {
  // Spaces are common inside cells, so they count only where nothing else could be the separator.
  const isDoubtful = (cells: string[]) => separator === ' ' && cells.some(hasOtherSeparator);
  const split = sample.filter(({ cells }) => cells.length > 1 && !isDoubtful(cells));
  if (expected.isRagged) return [sample.some(({ cells }) => isDoubtful(cells)) ? 0 : split.length];
  const typical = sample.filter((row) => expected.isTypical(row) && !isDoubtful(row.cells.slice(0, 1)));
  const header = expected.headerIn(sample)?.cells ?? [];
  const hasHeader = header.length > 1 && !isDoubtful(header);
  return [Number(hasHeader), Number(typical.length > sample.length / 2), split.length];
}

function* attempt(text: string, separator: Separator, expected: Expectation): Work<Trial> {
  const rows = yield* sampleOf(delimitedBatches(text, separator));
  yield;
  const sample = rows.filter(({ fault, cells }) => !fault && !/^(sep=|```)/i.test(cells[0]));
  const firstFaulty = rows.find(({ fault }) => fault);
  return { separator, sample, firstFaulty, merits: meritsOf(sample, separator, expected) };
}

function byMerit(a: Trial, b: Trial): number {
  return a.merits.map((merit, at) => b.merits[at] - merit).find((difference) => difference !== 0) ?? 0;
}

/** The separator that Excel's `sep=` line declares. */
function declaredSeparator(text: string): Separator | undefined {
  const declared = /^"?sep=(::|.)/i.exec(text)?.[1];
  return SEPARATORS.find((separator) => separator === declared);
}

/** Throws unless the best of `trials`, which comes first, splits some row and has no equal. */
function refuseUnclear(trials: Trial[]): void {
  const [best, rival] = trials;
  const first = best.sample.find(({ cells }) => cells.length > 1);
  if (!first) {
    const faulty = trials.find(({ firstFaulty }) => firstFaulty?.cells[1])?.firstFaulty;
    if (faulty) throw new Refusal(faulty.line, faulty.fault!.problem);
    if (best.sample.length === 0) throw new Refusal(0, 'the file has no rows.');
    throw new Refusal(
      best.sample[0].line,
      `${showCells(best.sample[0])} is one cell, but a row needs two, separated by a comma, semicolon, tab, ` +
        '|, :: or spaces. Give what the file holds, not its name.',
    );
  }
  const tied = rival && byMerit(best, rival) === 0 ? [best.separator, rival.separator] : [];
  if (tied.length === 0 || !tied.every((separator) => PUNCTUATION.includes(separator))) return;
  throw new Refusal(
    first.line,
    `${show(first.cells.join(best.separator))} could be separated by ${tied.map(show).join(' or by ')}.`,
    tied.map((separator) => ({ options: { separator }, purpose: `to split at ${show(separator)}` })),
  );
}

/** Finds the separator of `text` from its first rows. */
export function* delimitedSheet(text: string, options: FileOptions, expected: Expectation): Work<Sheet> {
  const known = options.separator ?? declaredSeparator(text);
  const trials: Trial[] = [];
  for (const separator of known ? [known] : SEPARATORS)
    trials.push(yield* attempt(text, separator, expected));
  refuseUnclear(trials.sort(byMerit));
  const { separator, sample } = trials[0];
  return {
    separator,
    unit: 'Line',
    length: text.length,
    sample,
    batches: () => delimitedBatches(text, separator),
  };
}
