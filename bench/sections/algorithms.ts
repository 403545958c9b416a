import { crossValidate, evaluate, split, train } from 'latentrec';
import { atLeast, atMost, below, checkColumns, duration, near, score, verdict } from '../cells.js';
import { mainSets, sources, type DataFolder, type SetName } from '../data/folder.js';
import { rowsOf, where } from '../data/ratings.js';
import {
  errorsOf,
  heldOut,
  heldOutAsVisitors,
  mean,
  metricNames,
  rootMeanSquare,
  splitFor,
  trainAndScore,
  type Metric,
} from '../measure/accuracy.js';
import type { Options } from '../measure/library.js';
import { memo } from '../memo.js';
import type { Case } from '../report.js';
import type { Section, Settings } from './section.js';

interface Variant {
  options: Options;
  metric: Metric;
  /** On ml-100k and ml-1m. Elsewhere the bar is the reference's result. */
  bar?: number;
  barOnMillion?: number;
  /** A model without biases is not expected to match `baseline` on sparse data. */
  unbiased?: boolean;
}

const references = { rmse: 'baseline', ndcg: 'popular' } as const;

const variants: Variant[] = [
  { options: { algorithm: 'auto' }, metric: 'ndcg' },
  { options: { algorithm: 'auto' }, metric: 'rmse' },
  { options: { algorithm: 'bayesian-mf' }, metric: 'rmse', bar: 0.882 },
  { options: { algorithm: 'bayesian-mf', covariance: 'full' }, metric: 'rmse', bar: 0.884 },
  { options: { algorithm: 'fm' }, metric: 'rmse' },
  { options: { algorithm: 'time-svd++' }, metric: 'rmse', bar: 0.908 },
  { options: { algorithm: 'svd++' }, metric: 'rmse', bar: 0.912 },
  ...(['sgd', 'als'] as const).flatMap((solver): Variant[] => [
    { options: { algorithm: 'biased-mf', solver }, metric: 'rmse', bar: 0.925 },
    { options: { algorithm: 'mf', solver }, metric: 'rmse', bar: 0.935, unbiased: true },
  ]),
  { options: { algorithm: 'funk' }, metric: 'rmse', bar: 0.94 },
  { options: { algorithm: 'hebbian' }, metric: 'rmse', bar: 0.95, unbiased: true },
  { options: { algorithm: 'rsnmf' }, metric: 'rmse', bar: 0.95, unbiased: true },
  { options: { algorithm: 'svd', fill: 'mean' }, metric: 'rmse', unbiased: true },
  { options: { algorithm: 'item-knn' }, metric: 'rmse', bar: 0.918, barOnMillion: 0.856 },
  { options: { algorithm: 'slope-one' }, metric: 'rmse', bar: 0.95, barOnMillion: 0.907 },
  { options: { algorithm: 'baseline' }, metric: 'rmse' },
  { options: { algorithm: 'svd', fill: 'zero' }, metric: 'ndcg' },
  { options: { algorithm: 'implicit-als' }, metric: 'ndcg', bar: 0.36 },
  { options: { algorithm: 'nmf' }, metric: 'ndcg', bar: 0.32 },
  { options: { algorithm: 'bpr' }, metric: 'ndcg', bar: 0.28 },
  { options: { algorithm: 'popular' }, metric: 'ndcg' },
];

function applies({ options, metric }: Variant, set: SetName) {
  const { fields } = sources[set];
  if (options.algorithm === 'time-svd++') return fields.includes('time');
  return metric === 'ndcg' || fields.includes('rating');
}

function defaults({ data, overrides }: Settings): Case[] {
  const referenceOn = memo(async (set: SetName, metric: Metric) => {
    return (await trainAndScore(data.split(set), { algorithm: references[metric] }))[metric];
  });

  const measure = async ({ options, metric, bar, barOnMillion, unbiased }: Variant, set: SetName) => {
    const parts = splitFor(metric, data.split(set));
    const reference = await referenceOn(set, metric);
    const start = performance.now();
    using model = await train(parts.training, { ...options, ...overrides });
    const elapsed = performance.now() - start;
    const stored = (await heldOut(model, parts))[metric];
    const visiting = heldOutAsVisitors(model, parts, metric);

    const soundness = unbiased || options.algorithm === references[metric] ? undefined : reference;
    const limit = (set === 'ml-100k' ? bar : set === 'ml-1m' ? barOnMillion : undefined) ?? soundness;
    return [
      ...[set, duration(elapsed), metricNames[metric], score(reference)],
      ...(metric === 'rmse' ? atMost : atLeast)(stored, limit),
      score(visiting),
      verdict(metric === 'rmse' ? visiting <= stored + 0.015 : visiting >= stored * 0.93),
    ];
  };

  return variants.flatMap((variant) => {
    const names = Object.values(variant.options) as string[];
    return [...mainSets, 'signed' as const]
      .filter((set) => applies(variant, set))
      .map((set) => ({
        tags: ['defaults', ...names, variant.metric, set],
        run: async () => [[names.join(', '), ...(await measure(variant, set))]],
      }));
  });
}

function exactSvd(data: DataFolder): Case[] {
  const expectations = [
    { label: 'All users', lastTrained: Infinity, rmse: 0.9798, mae: 0.7745, tolerance: 0.003 },
    {
      label: 'Users 1 to 600, the rest folded in',
      lastTrained: 600,
      rmse: 0.9917,
      mae: 0.7839,
      tolerance: 0.004,
    },
  ];
  return expectations.map(({ label, lastTrained, rmse, mae, tolerance }) => ({
    tags: ['exact', 'svd', 'ml-100k'],
    async run() {
      const parts = data.split('ml-100k');
      const trained = where(parts.training, 'user', (user) => user <= lastTrained);
      using model = await train(trained, { algorithm: 'svd', factors: 14 });
      const errors = errorsOf(model, parts, (user, history) => (user <= lastTrained ? user : history));
      return [
        [label, 'RMSE', ...near(rootMeanSquare(errors), rmse, tolerance)],
        [label, 'MAE', ...near(mean(errors.map(Math.abs)), mae, tolerance)],
      ];
    },
  }));
}

function timeTerms({ data, overrides }: Settings): Case[] {
  const margins: [SetName, number?][] = [['ml-100k', 0], ['ml-latest-small', 0.003], ['movietweetings']];
  const caseOf = (
    algorithm: 'time-svd++' | 'auto',
    by: 'random' | 'time',
    set: SetName,
    margin?: number,
  ): Case => ({
    tags: ['drift', algorithm, by, set],
    async run() {
      const { training, testing } = by === 'time' ? split(data.whole(set), { by }) : data.split(set);
      const rmseOf = async (rows: Parameters<typeof train>[0], options: Options) => {
        using model = await train(rows, options);
        return (await evaluate(model, testing)).rmse ?? NaN;
      };
      const withoutTimes = [...('user' in training ? rowsOf(training) : training)].map((row) => ({
        ...row,
        time: undefined,
      }));
      const plain = await rmseOf(withoutTimes, { algorithm: algorithm === 'auto' ? 'auto' : 'svd++' });
      const timed = await rmseOf(training, { algorithm, ...overrides });
      const bar = by === 'random' && margin !== undefined ? plain - margin : undefined;
      return [[algorithm, set, by, score(plain), ...below(timed, bar)]];
    },
  });
  return (['time-svd++', 'auto'] as const).flatMap((algorithm) =>
    margins.flatMap((margin) => [
      caseOf(algorithm, 'random', ...margin),
      caseOf(algorithm, 'time', ...margin),
    ]),
  );
}

function surpriseSettings(data: DataFolder): Case[] {
  const published = [
    [{ algorithm: 'biased-mf', factors: 100, epochs: 20, learningRate: 0.005, regularization: 0.02 }, 0.934],
    [{ algorithm: 'svd++', factors: 20, epochs: 20, learningRate: 0.007, regularization: 0.02 }, 0.919],
    [{ algorithm: 'rsnmf', factors: 15, epochs: 50, regularization: 0.06 }, 0.963],
  ] as const;
  return published.map(([options, rmse]) => ({
    tags: ['crossValidate', options.algorithm, 'ml-100k'],
    async run() {
      const result = await crossValidate(data.whole('ml-100k'), { ...options, folds: 5 });
      return [[options.algorithm, ...near(result.mean.rmse ?? NaN, rmse, 0.008)]];
    },
  }));
}

export const algorithms: Section = (settings) => {
  const overridden = Object.keys(settings.overrides).length > 0;
  const given = overridden ? `\`${JSON.stringify(settings.overrides)}\`` : 'default options';
  return [
    {
      title: `Every algorithm, with ${given}`,
      note:
        '"signed" is ml-100k on a scale from −10 to 10. The reference is `baseline` for RMSE and `popular` for NDCG@10. ' +
        'Passed as visitors, the same users may lose 0.015 of RMSE or 7% of NDCG@10.',
      columns: [
        'Algorithm',
        'Data',
        'Training',
        'Measure',
        'Reference',
        ...checkColumns,
        'As visitors',
        'Fold-in',
      ],
      cases: defaults(settings),
    },
    {
      title: '`svd` against the exact decomposition',
      note: 'ml-100k, 14 factors.',
      columns: ['Trained on', 'Measure', ...checkColumns],
      cases: exactSvd(settings.data),
    },
    {
      title: `RMSE with times, with ${given}`,
      note: 'Without times, `time-svd++` is `svd++`.',
      columns: ['Algorithm', 'Data', 'Split', 'Without times', ...checkColumns],
      cases: timeTerms(settings),
    },
    {
      title: "Surprise's published RMSE",
      note: "Five folds of ml-100k, with Surprise's default settings.",
      columns: ['Algorithm', ...checkColumns],
      cases: surpriseSettings(settings.data),
    },
  ];
};
