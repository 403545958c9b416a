import { train } from 'latentrec';
import { duration, met, missed, score, times } from '../cells.js';
import type { DataFolder, SetName } from '../data/folder.js';
import { untimed, type Split } from '../data/ratings.js';
import { heldOut, metricNames, type Metric } from '../measure/accuracy.js';
import { trainOnTwoThreads, type Options, type Trained } from '../measure/library.js';
import { time } from '../measure/timing.js';
import { memo } from '../memo.js';
import { runPeer, type Job, type Result } from '../peers/run.js';
import { Missing, type Case } from '../report.js';
import { budgets } from './budgets.js';
import { headroom } from './headroom.js';
import type { Section } from './section.js';

interface Race {
  label: string;
  tags?: string[];
  set?: SetName;
  options: Options;
  threads?: 2;
  /** Times something other than the training call, given the model. */
  instead?: (model: Trained, split: Split) => Promise<number>;
  /** Compares with the time that the peer takes to predict the held-out rows. */
  predicting?: true;
  /** The jobs of one rival count together. Without a goal, a row is only for information. */
  rivals: { jobs: Job[]; goal?: number }[];
}

const against = (goal: number | undefined, ...jobs: Job[]) => ({ jobs, goal });
const surpriseSvd: Job = { peer: 'surprise', model: 'SVD', factors: 100, epochs: 20 };

function sgd(factors: number, goal: number, threads?: 2): Race {
  const shape = { factors, epochs: 20 };
  return {
    label: `Biased MF by SGD, ${factors} factors, 20 epochs${threads ? ', two threads' : ''}`,
    tags: ['sgd', threads ? 'two-threads' : 'one-thread'],
    options: { algorithm: 'biased-mf', solver: 'sgd', ...shape },
    threads,
    rivals: [against(goal, { peer: 'libmf', ...shape, threads })],
  };
}

function race(
  label: string,
  options: Options & Pick<Job, 'factors' | 'epochs'>,
  goal: number | undefined,
  job: Pick<Job, 'peer' | 'model' | 'timed'>,
): Race {
  const { factors, epochs } = options;
  return { label, options, rivals: [against(goal, { ...job, factors, epochs })] };
}

const als = (factors: number) => ({ algorithm: 'implicit-als', factors, epochs: 15 }) as const;
const implicitAls = { peer: 'implicit', model: 'ALS' } as const;
const sgd100 = sgd(100, 2);

const races: Race[] = [
  sgd(8, 4),
  sgd(32, 3),
  { ...sgd100, rivals: [...sgd100.rivals, against(5.5, surpriseSvd)] },
  ...[8, 32, 100].map((factors) => sgd(factors, 2, 2)),
  {
    ...race(
      'Biased MF by SGD on ml-100k, 32 factors, 20 epochs',
      { algorithm: 'biased-mf', factors: 32, epochs: 20 },
      70,
      { peer: 'matrix-factorization' },
    ),
    set: 'ml-100k',
    tags: ['sgd', 'one-thread'],
  },
  {
    ...race('SVD++ on ml-100k, 20 factors, 20 epochs', { algorithm: 'svd++', factors: 20, epochs: 20 }, 300, {
      peer: 'surprise',
      model: 'SVDpp',
    }),
    set: 'ml-100k',
  },
  race('RSNMF, 15 factors, 50 epochs', { algorithm: 'rsnmf', factors: 15, epochs: 50 }, 8, {
    peer: 'surprise',
    model: 'NMF',
  }),
  ...[32, 64].map((factors) =>
    race(`Implicit ALS, ${factors} factors, 15 epochs`, als(factors), 2, implicitAls),
  ),
  race('BPR, 100 factors, 100 epochs', { algorithm: 'bpr', factors: 100, epochs: 100 }, 2, {
    peer: 'implicit',
    model: 'BPR',
  }),
  race('Truncated SVD, zero fill, rank 14', { algorithm: 'svd', fill: 'zero', factors: 14 }, undefined, {
    peer: 'sklearn',
  }),
  ...(
    [
      ['slope-one', 'SlopeOne'],
      ['item-knn', 'KNNBaseline'],
    ] as const
  ).flatMap(([algorithm, model]): Race[] => {
    const fitting = race(`\`${algorithm}\`, training`, { algorithm }, 20, { peer: 'surprise', model });
    const instead: Race['instead'] = async (trained, { testing }) =>
      (await time(() => trained.predictMany(testing))).warm;
    return [
      fitting,
      { ...fitting, label: `\`${algorithm}\`, predicting the held-out rows`, predicting: true, instead },
    ];
  }),
  {
    label: '`auto`',
    options: { algorithm: 'auto' },
    rivals: [against(4, { ...implicitAls, factors: 100, epochs: 15 }, surpriseSvd)],
  },
  {
    ...race('Top 10 for all users, 64 factors', als(64), 2, { ...implicitAls, timed: 'all-users' }),
    tags: ['recommendMany'],
    instead: async (model) => (await time(() => model.recommendMany(model.users))).warm,
  },
  {
    ...race('Top 10 for one user, 64 factors', als(64), 2, { ...implicitAls, timed: 'one-user' }),
    tags: ['recommend'],
    async instead(model) {
      const { users } = model;
      return (await time((index) => model.recommend(users[index % users.length]))).warm;
    },
  },
];

function comparison(ours: Omit<Result, 'name'>, theirs: Result[], goal?: number) {
  const ms = theirs.reduce((sum, result) => sum + result.ms, 0);
  const scores = theirs.flatMap((result) => Object.entries(result.scores) as [Metric, number][]);
  const pairs = scores.map(([metric, their]) => ({ metric, their, our: ours.scores[metric] ?? NaN }));
  const shortfalls = [
    ...(goal && ms / ours.ms < goal ? ['speed'] : []),
    ...(pairs.every(({ metric, our, their }) => (metric === 'rmse' ? our <= their : our >= their))
      ? []
      : ['error']),
  ];
  const errors = (side: 'our' | 'their') =>
    pairs.map((pair) => `${metricNames[pair.metric]} ${score(pair[side])}`).join(', ');
  return [
    ...[duration(ours.ms), errors('our')],
    ...[theirs.map(({ name }) => name).join(' + '), duration(ms), errors('their'), times(ms / ours.ms)],
    ...(goal ? [times(goal), shortfalls.length > 0 ? `${missed}: ${shortfalls.join(', ')}` : met] : []),
  ];
}

/** No peer reads times, so latentrec is not given them either. */
function raceCases(data: DataFolder): Case[] {
  const theirs = memo((set: SetName, job: Job) => runPeer(job, untimed(data.split(set))));
  const ours = memo(async (index: number) => {
    const { set = 'ml-1m', options, threads, instead } = races[index];
    const split = untimed(data.split(set));
    const trainWith = threads ? await trainOnTwoThreads() : train;
    const { warm, result } = await time<Trained>(() => trainWith(split.training, options));
    using model = result;
    return { ms: (await instead?.(model, split)) ?? warm, scores: await heldOut(model, split) };
  });

  return races.flatMap(({ label, tags = [], set = 'ml-1m', options, predicting, rivals }, index) =>
    rivals.map(({ jobs, goal }) => ({
      tags: [
        options.algorithm ?? 'auto',
        ...('factors' in options ? [String(options.factors)] : []),
        ...tags,
        set,
        ...jobs.map(({ peer }) => peer),
      ],
      async run() {
        const result = await ours(index);
        try {
          const results = [];
          for (const job of jobs) results.push(await theirs(set, job));
          const compared = predicting
            ? results.map((each) => ({ ...each, ms: each.predictMs ?? NaN }))
            : results;
          return [[label, ...comparison(result, compared, goal)]];
        } catch (error) {
          if (!(error instanceof Missing)) throw error;
          return [[label, duration(result.ms), '', `not installed: ${error.message}`]];
        }
      },
    })),
  );
}

export const speed: Section = ({ data }) => [
  {
    title: 'Speed against other libraries',
    note:
      'On 80% of ml-1m and one thread, unless said; the best of a few warm calls. latentrec starts from typed-array ' +
      'columns, and each peer from its own prepared form. A goal is met only with held-out error no worse.',
    columns: ['Work', 'latentrec', 'Held out', 'Peer', 'Time', 'Held out', 'Ratio', 'Goal', 'Verdict'],
    cases: raceCases(data),
  },
  headroom(data),
  budgets(data),
];
