import { itemsOf, type Split } from '../data/ratings.js';
import { columnsOf, type Row, type Task } from '../data/tasks.js';
import { ndcgOf, rootMeanSquare, scoreLists, type Metric } from '../measure/accuracy.js';
import { runMatrixFactorization } from './matrix-factorization.js';
import { runPython } from './python.js';

export interface Job {
  peer: 'libmf' | 'surprise' | 'implicit' | 'sklearn' | 'matrix-factorization';
  model?: 'SVD' | 'SVDpp' | 'NMF' | 'SlopeOne' | 'KNNBaseline' | 'ALS' | 'BPR' | 'Cosine';
  /** In place of the settings that the peer's file chooses. */
  settings?: object;
  factors?: number;
  epochs?: number;
  threads?: number;
  /** Training by default, or else making top-10 lists. */
  timed?: 'all-users' | 'one-user';
}

/** Peers hand back raw output, so that one piece of code scores them all. */
export interface Answer {
  name: string;
  ms: number;
  predictMs?: number;
  /** One for each held-out row. */
  predictions?: number[];
  /** The top 10 for each user in training. */
  lists?: Record<number, number[]>;
  /** For each task given, a list for each of its histories. */
  answers?: number[][][];
}

export interface Result extends Pick<Answer, 'name' | 'ms' | 'predictMs'> {
  scores: Partial<Record<Metric, number>>;
}

/** Predictions are clipped to the scale first, as latentrec's are. */
function rmseOf(predictions: number[], { training, testing }: Split) {
  const scale = [...new Set(training.rating)];
  const [min, max] = [Math.min(...scale), Math.max(...scale)];
  const clipped = predictions.map((value) => Math.min(max, Math.max(min, value)));
  return rootMeanSquare(Array.from(testing.rating ?? [], (rating, row) => clipped[row] - rating));
}

/** Trains implicit on a log's rows without their times or ratings, and scores it on each task. */
export function runOnLog(job: Job, rows: Row[], tasks: Task[]) {
  const { columns, itemNumber } = columnsOf(rows);
  const numbered = tasks.map(({ options, questions }) => ({
    options,
    questions: questions.map(({ history, wanted }) => ({ history, wanted: wanted.map(itemNumber) })),
  }));
  const asked = tasks.map(({ options, questions }) => ({
    ...options,
    histories: questions.map(({ history }) => itemsOf(history).map(itemNumber)),
  }));
  const { ms, answers = [] } = runPython(job, { training: columns }, asked);
  return { ms, scores: numbered.map((task, at) => scoreLists(answers[at], task)) };
}

/** Throws `Missing` when the peer is not installed. */
export async function runPeer(job: Job, split: Split): Promise<Result> {
  const run = job.peer === 'matrix-factorization' ? runMatrixFactorization : runPython;
  const { name, ms, predictMs, predictions = [], lists } = await run(job, split);
  const scores = lists
    ? { ndcg: ndcgOf(split, (user) => lists[user]) }
    : { rmse: rmseOf(predictions, split) };
  return { name, ms, predictMs, scores };
}
