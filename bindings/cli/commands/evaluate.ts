import type { EvaluateOptions, Metrics, SplitOptions } from 'latentrec/threads';
import type { Command } from '../command.js';
import { count, flagsFor, number, numberIn, oneOf } from '../flags.js';
import { hasAllTimes, holdOut } from '../measuring.js';
import { aligned, counted } from '../terminal.js';
import { INPUT_FLAGS, readJob } from '../training.js';

const SPLIT_FLAGS = flagsFor({
  by: {
    value: oneOf(['time', 'user', 'last', 'random']),
    help: "The latest rows, a share of each user's, each user's last, or any. By default time, or user without times",
  },
  holdout: { value: numberIn(0, 1), help: 'The share of rows; 0.2 by default' },
});

const TASK_FLAGS = flagsFor({
  task: {
    value: oneOf(['next', 'basket', 'rest']),
    help: 'Each row from those before, one item from the others, or all at once. By default next if the rows are held out by time or last, and otherwise rest',
  },
  k: { value: count, help: 'The length of each list; 10 by default' },
  relevantFrom: { value: number, help: 'The lowest rating that counts as liked; by default the mean' },
  includeSeen: { help: 'Also offer, and count, items that a user already has' },
});

const METRICS = ['hitRate', 'ndcg', 'mrr', 'precision', 'recall', 'map', 'coverage', 'rmse', 'mae'] as const;

function figure(metrics: Metrics, name: (typeof METRICS)[number]): string {
  const error = metrics.standardErrors[name];
  return (metrics[name]?.toFixed(4) ?? '') + (error === undefined ? '' : ` ± ${error.toFixed(4)}`);
}

export const evaluateCommand: Command = {
  usage: 'FILE',
  summary: 'Trains on part of a log, and measures the model and the best-sellers on the rest',
  positionals: [1, 1],
  flags: { 'Holding rows out': SPLIT_FLAGS, Measuring: TASK_FLAGS, ...INPUT_FLAGS },
  trains: true,
  async run(args, say) {
    const { log, fit } = await readJob(args, say);
    const { by = hasAllTimes(log.data) ? 'time' : 'user', holdout } = args.options<SplitOptions>(SPLIT_FLAGS);
    const { task = by === 'time' || by === 'last' ? 'next' : 'rest', ...options } =
      args.options<EvaluateOptions>(TASK_FLAGS);
    const { training, testing, compare } = await holdOut(log.data, { by, holdout });
    const { model, bestSellers } = await compare(await fit(training, 'Training'), { task, ...options });
    const rows = METRICS.filter((name) => model[name] !== undefined).map((name) => [
      name,
      figure(model, name),
      figure(bestSellers, name),
    ]);
    say(
      '',
      `Held out ${counted(testing.length, 'row')} by ${by}, and judged ${counted(model.users, 'user')} on the task "${task}".`,
      ...aligned([['', 'model', 'best-sellers'], ...rows]),
    );
    return { read: log.report, by, task, heldOut: testing.length, model, bestSellers };
  },
};
