import { computed, signal } from '@preact/signals';
import { load, type Row } from 'latentrec';
import { Task } from '../training/task.js';
import { Trainer } from '../training/trainer.js';
import { solutionOf, type Solution } from './solution.js';

export const USERS = ['User 0', 'User 1', 'User 2', 'User 3', 'User 4'];
export const ITEMS = ['A', 'B', 'C', 'D', 'E', 'F'];
export const SCALE = [1, 5] as const;

const EXAMPLE = [
  ['4', '5', '2', '4', '', '5'],
  ['2', '', '3', '4', '3', ''],
  ['1', '4', '', '5', '3', '4'],
  ['', '5', '', '', '2', '4'],
  ['', '3', '1', '3', '', '3'],
];

/** Algorithms that fit so few ratings closely enough for an edit to show. */
export const methods = {
  mf: {
    rule: 'A prediction is the user’s row times the item’s column, kept between 1 and 5.',
    offsets: { users: false, items: false },
    options: { solver: 'als', regularization: 0.02, epochs: 100 },
  },
  funk: {
    rule: 'A prediction is the user’s row times the item’s column, plus the offset of each, kept between 1 and 5.',
    offsets: { users: true, items: true },
    options: {},
  },
  svd: {
    rule: 'Blanks start as the item’s average. A prediction is the row times the column, plus the user’s offset (their average), kept between 1 and 5.',
    offsets: { users: true, items: false },
    options: {},
  },
};

export type Method = keyof typeof methods;

export const method = signal<Method>('mf');
export const factors = signal('2');
export const cells = signal(EXAMPLE);
export const fitted = signal<Solution & { method: Method }>();
export const fitting = new Task();

export const resetCells = () => (cells.value = EXAMPLE);

export function setCell(row: number, column: number, text: string): void {
  cells.value = cells.value.with(row, cells.value[row].with(column, text));
}

/** Nothing for a blank, or for text that is not on the scale. */
export function ratingIn(text: string): number | undefined {
  const rating = Number(text.replace(',', '.'));
  return rating >= SCALE[0] && rating <= SCALE[1] ? rating : undefined;
}

export const isMistake = (text: string) => text.trim() !== '' && ratingIn(text) === undefined;

export const problem = computed(() => ({
  rows: cells.value.flatMap((texts, row) =>
    texts.flatMap((text, column): Row | [] => {
      const rating = ratingIn(text);
      return rating === undefined ? [] : { user: USERS[row], item: ITEMS[column], rating };
    }),
  ),
  settings: {
    algorithm: method.value,
    factors: Number(factors.value),
    scale: SCALE,
    ...methods[method.value].options,
  },
}));

const trainer = new Trainer();

let solved: typeof problem.value | undefined;

/** Fits the table as it stands when its turn comes, so that fast typing leaves no backlog. */
export const refit = () =>
  fitting.run(async () => {
    const current = problem.value;
    if (current === solved) return;
    const { rows, settings } = current;
    await trainer.call((api) => api.useRows(rows));
    const trained = rows.length > 0 ? await trainer.train({ settings, users: true }) : undefined;
    const model = trained && (await load(trained.file));
    fitted.value = model && { ...solutionOf(model, USERS, ITEMS), method: settings.algorithm };
    model?.dispose();
    solved = current;
  });
