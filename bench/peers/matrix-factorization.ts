import { createRequire } from 'node:module';
import { distinct, rowsOf, type Split } from '../data/ratings.js';
import { mean } from '../measure/accuracy.js';
import { time } from '../measure/timing.js';
import type { Answer, Job } from './run.js';

type Matrix = number[][];
interface Library {
  factorizeMatrix(
    ratings: Matrix,
    factors?: number,
    epochs?: number,
    rate?: number,
    decay?: number,
  ): Matrix[];
}

const positions = (ids: Int32Array) => new Map(distinct(ids).map((id, position) => [id, position]));

/** npm's `matrix-factorization`, which takes a dense table with 0 for a blank. */
export async function runMatrixFactorization(job: Job, { training, testing }: Split): Promise<Answer> {
  const library = createRequire(import.meta.url)('matrix-factorization') as Library;
  const [users, items] = [positions(training.user), positions(training.item)];
  const table = Array.from(users, () => Array<number>(items.size).fill(0));
  for (const { user, item, rating = 0 } of rowsOf(training))
    table[users.get(user)!][items.get(item)!] = rating;

  // Its default step suits its default of 5,000 epochs, and would learn little in a few.
  const { warm, result } = await time(() =>
    library.factorizeMatrix(table, job.factors, job.epochs, 0.005, 0.2),
  );
  const [userFactors, itemFactors] = result;
  const average = mean([...(training.rating ?? [])]);
  const predictions = rowsOf(testing).map(({ user, item }) => {
    const [row, column] = [users.get(user), items.get(item)];
    if (row === undefined || column === undefined) return average;
    return userFactors[row].reduce((sum, value, factor) => sum + value * itemFactors[column][factor], 0);
  });
  return { name: 'npm `matrix-factorization`', ms: warm, predictions };
}
