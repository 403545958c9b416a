import type { FileError, ItemColumnChoices, ColumnChoices, Suggestion } from 'latentrec/csv';
import type { Summary } from './summary.js';

/** The options of `readRatings` or of `readItems`. */
export type ReadOptions = Suggestion['options'];

export type Role = keyof ColumnChoices | keyof ItemColumnChoices;

/** Why a file was not read. It is returned and not thrown, since an error leaves a Worker with its message alone. */
export type Refusal = Pick<FileError, 'problem' | 'suggestions' | 'option' | 'columns'>;

export type Outcome<Contents> = { contents: Contents } | { refusal: Refusal };

/** Two columns of a catalogue can pass for users and items, but one of them then never repeats. */
export function doubtAbout({ rows, users, items }: Summary): Refusal | undefined {
  if (users < rows && items.size < rows) return undefined;
  return {
    problem: `No ${users === rows ? 'user' : 'item'} is in two rows, so this looks like a catalogue and not like ratings.`,
    suggestions: [{ options: {}, purpose: 'if it does hold ratings' }],
    columns: [],
  };
}
