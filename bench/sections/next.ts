import { load, train, type Model } from 'latentrec';
import { atLeast, atMost, checkColumns, duration, percent, score, size, times } from '../cells.js';
import { logs, type LogName } from '../data/logs.js';
import { columnsOf, type Log } from '../data/tasks.js';
import { judge, mean, type ListScores } from '../measure/accuracy.js';
import { PUBLISHED, type Options } from '../measure/library.js';
import { release, time } from '../measure/timing.js';
import { memo } from '../memo.js';
import { runOnLog, type Job } from '../peers/run.js';
import type { Case, Table } from '../report.js';
import type { Section, Settings } from './section.js';

type Figure = [task: string, metric: keyof ListScores, bar: number];

interface Training {
  set: LogName;
  /** Whether the model is given the items' attributes or text. */
  described?: true;
  options?: Options;
  figures: Figure[];
  publishedBytes?: number;
  /** Whether `auto` must train as fast as implicit's ALS here. */
  raced?: true;
}

const trainings: Training[] = [
  {
    set: 'beauty',
    figures: [
      ['next', 'hitRate', 0.096],
      ['next', 'ndcg', 0.06],
    ],
    publishedBytes: 1.2e6,
    raced: true,
  },
  { set: 'toys', figures: [['next', 'hitRate', 0.103]] },
  { set: 'sports', figures: [['next', 'hitRate', 0.06]], raced: true },
  {
    set: 'diginetica',
    figures: [
      ['next', 'hitRate', 0.553],
      ['next', 'mrr', 0.195],
    ],
    publishedBytes: 4.5e6,
    raced: true,
  },
  { set: 'tmall', figures: [['next', 'mrr', 0.228]], raced: true },
  {
    set: 'retail',
    figures: [
      ['new', 'ndcg', 0.15],
      ['again', 'ndcg', 0.34],
      ['basket', 'hitRate', 0.24],
      ['also', 'ndcg', 0.207],
      ['rare', 'ndcg', 0.148],
    ],
    publishedBytes: 0.55e6,
    raced: true,
  },
  { set: 'ml-100k', figures: [['next', 'ndcg', 0.17]] },
  { set: 'movietweetings', figures: [['next', 'ndcg', 0.112]] },
  { set: 'citeulike', figures: [['rest', 'ndcg', 0.213]] },
  { set: 'beauty', described: true, figures: [['next', 'hitRate', 0.104]] },
  { set: 'toys', described: true, figures: [['next', 'hitRate', 0.114]] },
  { set: 'sports', described: true, figures: [['next', 'hitRate', 0.064]] },
  { set: 'retail', described: true, figures: [['rare', 'ndcg', 0.17]] },
  { set: 'citeulike-cold', described: true, figures: [['rest', 'ndcg', 0.31]] },
];

const PRECISIONS = ['int8', 'int4'] as const;
type Precision = (typeof PRECISIONS)[number];

const peers = {
  als: { peer: 'implicit', model: 'ALS', settings: {} },
  'als-confident': { peer: 'implicit', model: 'ALS', settings: { alpha: 20, regularization: 50 } },
  cosine: { peer: 'implicit', model: 'Cosine', settings: { K: 100 } },
} satisfies Record<string, Job>;
type PeerName = keyof typeof peers;

const metricNames = { hitRate: 'hit rate', ndcg: 'NDCG', mrr: 'MRR' };
const nameOf = ({ set, described }: Training) => (described ? `${set}, described` : set);
const tasksOf = ({ figures }: Training) => [...new Set(figures.map(([task]) => task))];

/** Keeps at most `most` of each task's questions, evenly spaced. */
function thinned(log: Log, most: number): Log {
  for (const task of Object.values(log.tasks)) {
    const step = Math.max(1, Math.ceil(task.questions.length / most));
    if (step > 1) delete task.heldOut;
    task.questions = task.questions.filter((_, at) => at % step === 0);
  }
  return log;
}

/** Each measurement is made once, whichever tables show it. */
function measurements({ data, overrides, questions }: Settings) {
  const logOf = memo((set: LogName) => thinned(logs[set](data), questions));
  const figuresOf = (training: Training, scores: ListScores[]) =>
    training.figures.map(([task, metric]) => scores[tasksOf(training).indexOf(task)][metric]);
  const asked = (training: Training) => tasksOf(training).map((task) => logOf(training.set).tasks[task]);
  const judged = async (model: Model, training: Training) =>
    figuresOf(training, await Promise.all(asked(training).map((task) => judge(model, task))));

  /** Seed 0 stands for the default. */
  const ours = memo(async (training: Training, seed: number) => {
    const { rows, descriptions } = logOf(training.set);
    using model = await train(rows, {
      ...(training.described && descriptions),
      ...(seed > 0 && { seed: 100 + seed }),
      ...(training.options ?? overrides),
    });
    const files = seed === 0 ? PRECISIONS.map((precision) => model.save({ ...PUBLISHED, precision })) : [];
    return { figures: await judged(model, training), files };
  });

  return {
    ours,
    labelOf: ({ set }: Training, [task, metric]: Figure) =>
      `${task}: ${metricNames[metric]}@${logOf(set).tasks[task].options.count}`,
    published: async (training: Training, precision: Precision) => {
      const file = (await ours(training, 0)).files[PRECISIONS.indexOf(precision)];
      using model = await load(file);
      return { figures: await judged(model, training), bytes: file.length };
    },
    ourTime: memo(async ({ set, options }: Training) => {
      const { columns } = columnsOf(logOf(set).rows);
      const { warm, result } = await time(() => train(columns, options ?? overrides));
      release(result);
      return warm;
    }),
    theirs: memo((training: Training, peer: PeerName) => {
      const { ms, scores } = runOnLog(peers[peer], logOf(training.set).rows, asked(training));
      return { ms, figures: figuresOf(training, scores) };
    }),
  };
}

export const next: Section = (settings) => {
  const { ours, labelOf, published, ourTime, theirs } = measurements(settings);
  const plain = trainings.filter(({ described }) => !described);
  const caseOf = (tags: string[], training: Training, run: Case['run']): Case => ({
    tags: [...tags, training.set, training.described ? 'described' : 'plain'],
    run,
  });

  const accuracy: Table = {
    title: 'What comes next',
    note: `The default model, ranking the whole catalogue: the mean over ${settings.seeds} seeds, of which the first is the default.`,
    columns: ['Data', 'Measure', 'Default seed', 'Lowest', 'Highest', ...checkColumns],
    cases: trainings.map((training) =>
      caseOf(['accuracy'], training, async () => {
        const runs: number[][] = [];
        for (let seed = 0; seed < settings.seeds; seed++) runs.push((await ours(training, seed)).figures);
        return training.figures.map((figure, at) => {
          const values = runs.map((figures) => figures[at]);
          const spread = [values[0], Math.min(...values), Math.max(...values)].map(score);
          return [
            nameOf(training),
            labelOf(training, figure),
            ...spread,
            ...atLeast(mean(values), figure[2]),
          ];
        });
      }),
    ),
  };

  const publishing: Table = {
    title: 'What a published model keeps',
    note: 'Saved without users, with the default privacy rule.',
    columns: ['Data', 'Measure', 'Full', 'Published', ...checkColumns],
    cases: trainings.flatMap((training) =>
      PRECISIONS.map((precision) =>
        caseOf(['published', precision], training, async () => {
          const name = `${nameOf(training)}, ${precision}`;
          const [full, { figures, bytes }] = [
            (await ours(training, 0)).figures,
            await published(training, precision),
          ];
          const bar = training.set === 'retail' ? 0.98 : 0.87;
          return [
            ...training.figures.map((figure, at) => [
              ...[name, labelOf(training, figure), score(full[at]), score(figures[at])],
              ...atLeast(figures[at] / full[at], bar, percent),
            ]),
            [name, 'size', '', '', ...atMost(bytes, training.publishedBytes, size)],
          ];
        }),
      ),
    ),
  };

  const race = (training: Training, peer: PeerName, bar?: number, options?: Options) =>
    caseOf(['peers', options?.algorithm ?? 'auto', peer], training, async () => {
      const [their, contender] = [theirs(training, peer), { ...training, options }];
      const [{ figures }, ms] = [await ours(contender, 0), await ourTime(contender)];
      const speed = [duration(ms), duration(their.ms), ...atLeast(their.ms / ms, bar, times)];
      return training.figures.map((figure, at) => [
        ...[
          training.set,
          options?.algorithm ?? 'auto',
          peer,
          labelOf(training, figure),
          score(figures[at]),
          score(their.figures[at]),
        ],
        ...(at === 0 ? speed : []),
      ]);
    });

  const meanRatio: Case = {
    tags: ['peers', 'auto', 'als', 'mean'],
    async run() {
      const logRatios = [];
      const raced = trainings.filter(({ raced }) => raced);
      for (const training of raced)
        logRatios.push(Math.log(theirs(training, 'als').ms / (await ourTime(training))));
      const label = `geometric mean of ${raced.map(({ set }) => set).join(', ')}`;
      return [[label, 'auto', 'als', '', '', '', '', '', ...atLeast(Math.exp(mean(logRatios)), 2, times)]];
    },
  };

  const againstImplicit: Table = {
    title: 'Beside implicit',
    note:
      'One thread. `als` has its defaults, `als-confident` alpha 20 and regularization 50, and `cosine` 100 neighbours. ' +
      'They read which items each user touched, from a prepared sparse matrix. latentrec starts from typed-array columns.',
    columns: ['Data', 'Algorithm', 'Peer', 'Measure', 'Ours', 'Its', 'Our time', 'Its time', ...checkColumns],
    cases: [
      ...plain.flatMap((training) => [
        race(training, 'als', training.raced && 1),
        race(training, 'als-confident'),
        race(training, 'cosine'),
        race(training, 'cosine', training.set === 'diginetica' ? 2 : undefined, { algorithm: 'item-knn' }),
      ]),
      meanRatio,
    ],
  };

  return [accuracy, publishing, againstImplicit];
};
