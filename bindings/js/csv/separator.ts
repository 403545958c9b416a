import { show } from '../errors.js';
import type { Work } from '../work.js';
import { isRated, namedHeader, showCells } from './header.js';
import { lineError, rowBatches, type Row } from './rows.js';
import type { ColumnChoices, Separator } from './types.js';

/** Between equals, the first wins. */
const SEPARATORS: readonly Separator[] = ['\t', '::', ',', ';', '|', ' '];

/** These also occur inside ids, so a tie between two of them cannot be settled. */
const PUNCTUATION: readonly Separator[] = [',', ';', '|'];

const SAMPLE_ROWS = 100;
const SAMPLE_CELLS = 100_000;

/** The start of a file, split at one separator. */
interface Trial {
  separator: Separator;
  sample: Row[];
  /** What cut the sample short. Quotes are often malformed under the wrong separator. */
  failure?: Error;
  /** Kinds of evidence for the separator, weightiest first. */
  merits: number[];
}

function* collect(sample: Row[], text: string, separator: Separator): Work<void> {
  let cells = 0;
  for (const rows of rowBatches(text, separator)) {
    for (const row of rows) {
      cells += row.cells.length;
      if (sample.push(row) === SAMPLE_ROWS || (cells > SAMPLE_CELLS && sample.length > 2)) return;
    }
    yield;
  }
}

const hasOtherSeparator = (cell: string) => /[\t,;|]|::/.test(cell);

function meritsOf(sample: Row[], separator: Separator, choices: ColumnChoices): number[] {
  // Spaces are common inside cells, so they count only where nothing else could be the separator.
  const isDoubtful = (cells: string[]) => separator === ' ' && cells.some(hasOtherSeparator);
  const rated = sample.filter((row) => isRated(row) && !isDoubtful(row.cells.slice(0, 1)));
  const split = sample.filter(({ cells }) => cells.length > 1 && !isDoubtful(cells));
  const hasHeader = (namedHeader(sample, choices)?.cells.length ?? 0) > 1;
  return [Number(hasHeader), Number(rated.length > sample.length / 2), split.length];
}

function* attempt(text: string, separator: Separator, choices: ColumnChoices): Work<Trial> {
  const sample: Row[] = [];
  let failure;
  try {
    yield* collect(sample, text, separator);
  } catch (error) {
    failure = error as Error;
  }
  yield;
  return { separator, sample, failure, merits: meritsOf(sample, separator, choices) };
}

function byMerit(a: Trial, b: Trial): number {
  return a.merits.map((merit, at) => b.merits[at] - merit).find((difference) => difference !== 0) ?? 0;
}

/** The separator that Excel's `sep=` line declares. That line is later skipped like any title. */
function declaredSeparator(text: string): Separator | undefined {
  const declared = /^"?sep=(::|.)/i.exec(text)?.[1];
  return SEPARATORS.find((separator) => separator === declared);
}

/** Finds the separator of `text`, and returns it with the first rows, at least one of which it splits. */
export function* findSeparator(
  text: string,
  choices: ColumnChoices,
): Work<Pick<Trial, 'separator' | 'sample'>> {
  const declared = declaredSeparator(text);
  const trials: Trial[] = [];
  for (const separator of declared ? [declared] : SEPARATORS)
    trials.push(yield* attempt(text, separator, choices));
  const [best, rival] = trials.sort(byMerit);
  if (best.failure) throw best.failure;
  if (best.sample.length === 0) throw new TypeError('The file has no rows.');
  const first = best.sample.find(({ cells }) => cells.length > 1);
  if (!first) {
    throw lineError(
      best.sample[0].line,
      `${showCells(best.sample[0])} is one cell, but a row needs a user and an item, separated by a comma, ` +
        'semicolon, tab, |, :: or spaces. Pass what the file holds, not its name.',
    );
  }
  if (
    rival &&
    byMerit(best, rival) === 0 &&
    [best, rival].every((trial) => PUNCTUATION.includes(trial.separator))
  ) {
    throw lineError(
      first.line,
      `${show(first.cells.join(best.separator))} could be separated by ${show(best.separator)} or by ` +
        `${show(rival.separator)}. Add a header, or a first line such as sep=${rival.separator}`,
    );
  }
  return best;
}
