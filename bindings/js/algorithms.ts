import { limits } from './limits.js';

interface OptionBase {
  meaning: string;
  /** The values of other options under which this one has an effect. */
  when?: Readonly<Record<string, string>>;
}

/** An option's kind, range and meaning. A numeric option without a `default` is worked out from the data. */
export type OptionSpec = OptionBase &
  (
    | { kind: 'integer' | 'number'; min: number; max: number; default?: number }
    /** One number for all of `parts`, or an object with a number for any of them. */
    | { kind: 'rates'; min: number; max: number; parts: readonly string[]; default?: number }
    | { kind: 'choice'; choices: readonly (string | boolean)[]; default: string | boolean }
    /** Something about each user or item: a list of tags, or else a text. */
    | { kind: 'attributes'; isText?: true; default?: undefined }
  );

export interface AlgorithmSpec {
  summary: string;
  /** Whether training needs rated rows, uses them when there are any, or only ranks whatever it is given. */
  predicts: 'always' | 'with ratings' | 'never';
  options: Readonly<Record<string, OptionSpec>>;
}

const factors = {
  kind: 'integer',
  min: 1,
  max: limits.factors,
  meaning: 'Length of each user and item vector',
} as const;
const epochs = { kind: 'integer', min: 1, max: 1_000_000, meaning: 'Passes over the data' } as const;
const sides = ['users', 'items'] as const;
const sidesAndBiases = [...sides, 'biases'] as const;

const rates = <const Parts extends readonly string[]>(parts: Parts, meaning: string, min = 0) =>
  ({ kind: 'rates', min, max: 1e30, parts, meaning }) as const;
const learningRate = <const Parts extends readonly string[]>(parts: Parts) =>
  rates(parts, 'Size of each gradient step', 1e-30);
const regularization = <const Parts extends readonly string[]>(parts: Parts) =>
  rates(parts, 'Penalty on large values, counted once per rating');
const shrinkage = <const Parts extends readonly string[]>(parts: Parts) =>
  rates(parts, 'Pull toward the average, counted once per user or item; 0 when regularization is given');
const choice = <const Choices extends readonly (string | boolean)[]>(choices: Choices, meaning: string) =>
  ({ kind: 'choice', choices, default: choices[0], meaning }) as const;
const positive = (meaning: string) => ({ kind: 'number', min: 1e-30, max: 1e30, meaning }) as const;

const descent = <const Parts extends readonly string[]>(parts: Parts) => ({
  factors,
  epochs,
  learningRate: learningRate(parts),
  annealing: {
    kind: 'number',
    min: 0,
    max: 1,
    meaning:
      'The share of learningRate that falls away, evenly, over the epochs; 0 when learningRate is given',
  } as const,
  regularization: regularization(parts),
  shrinkage: shrinkage(parts),
});

const leastSquares = <const Parts extends readonly string[]>(parts: Parts) =>
  ({
    ...descent(parts),
    learningRate: { ...learningRate(parts), when: { solver: 'sgd' } },
    annealing: { ...descent(parts).annealing, when: { solver: 'sgd' } },
    solver: choice(['sgd', 'als'], 'Gradient steps, or an exact solve of each user and item in turn'),
    loss: choice(['squared', 'huber'], 'Huber loss gives ratings far from their prediction less say'),
    huberThreshold: {
      ...positive('The error past which Huber loss grows linearly'),
      when: { loss: 'huber' },
    },
  }) as const;

const featureByFeature = {
  factors,
  epochs: { ...epochs, meaning: 'Passes over the data for each feature' },
  learningRate: learningRate(sides),
  clip: choice(
    ['linear', 'sigmoid', 'none'],
    'How the sum of the features is kept in the scale while training',
  ),
} as const;

const userAttributes = {
  kind: 'attributes',
  meaning: "Facts about users: { id: ['f', 'age:25-34'] }",
} as const;
const itemAttributes = {
  kind: 'attributes',
  meaning: "Facts about items: { id: ['Comedy', '1990s'] }",
} as const;
const itemText = {
  kind: 'attributes',
  isText: true,
  meaning: "Titles or descriptions, in any language: { id: 'Red enamel mug' }",
} as const;
const bayesianFactors = { ...factors, max: 128 } as const;
const neighbours = {
  kind: 'integer',
  min: 1,
  max: 10_000,
  meaning: 'How many other items each item is paired with',
} as const;
const bins = {
  kind: 'integer',
  min: 1,
  max: 1000,
  default: 30,
  meaning: "Periods in which an item's bias may differ",
} as const;

/** Every algorithm and its options. Types, validation, the demo's form and the contract tests derive from it. */
export const algorithms = {
  auto: {
    summary: 'Ranks with a blend of signals, and predicts ratings with bayesian-mf. Needs no tuning.',
    predicts: 'with ratings',
    options: {
      factors: { ...factors, meaning: 'Length of the vectors that rank' },
      ratingFactors: { ...bayesianFactors, meaning: 'Length of the vectors that predict ratings' },
      epochs: { ...epochs, meaning: 'Sweeps of the model that predicts ratings' },
      userAttributes,
      itemAttributes,
      itemText,
    },
  },
  'bayesian-mf': {
    summary: 'Variational Bayesian factors that learn all of their own regularization.',
    predicts: 'always',
    options: {
      factors: bayesianFactors,
      epochs,
      covariance: choice(
        ['diagonal', 'full'],
        "Whether the factors' learned prior has them independent, or correlated (GPMF)",
      ),
      userAttributes,
      itemAttributes,
    },
  },
  fm: {
    summary:
      'A factorization machine over users, items, their attributes, what was touched, and the date (Rendle).',
    predicts: 'always',
    options: { factors: bayesianFactors, epochs, bins, userAttributes, itemAttributes },
  },
  svd: {
    summary: 'Truncated SVD of the filled-in table, with folding-in (Sarwar et al.).',
    predicts: 'with ratings',
    options: {
      factors,
      epochs: { ...epochs, meaning: 'Passes of subspace iteration' },
      fill: choice(
        ['mean', 'zero'],
        "What a blank counts as: the item's mean rating, or zero (PureSVD, which only ranks)",
      ),
    },
  },
  hebbian: {
    summary: 'One feature at a time, with deflation and no regularization.',
    predicts: 'always',
    options: featureByFeature,
  },
  funk: {
    summary: "Simon Funk's method: one regularized feature at a time, on top of blended means.",
    predicts: 'always',
    options: {
      ...featureByFeature,
      regularization: regularization(sides),
      shrinkage: rates(
        sidesAndBiases,
        "Pull toward the average, counted once per user or item; when regularization is given, Funk's 25 for biases and 0 for the rest",
      ),
    },
  },
  mf: {
    summary: 'Plain matrix factorization of the known ratings.',
    predicts: 'always',
    options: leastSquares(sides),
  },
  'biased-mf': {
    summary: 'Matrix factorization with a bias for each user and item (Koren, Bell and Volinsky).',
    predicts: 'always',
    options: leastSquares(sidesAndBiases),
  },
  'svd++': {
    summary: 'biased-mf plus what each user touched, rated or not, and their attributes (Koren).',
    predicts: 'always',
    options: { ...descent(sidesAndBiases), userAttributes },
  },
  'time-svd++': {
    summary: 'svd++ with biases and tastes that move over time (Koren).',
    predicts: 'always',
    options: {
      ...descent(sidesAndBiases),
      bins,
      drift: choice(['linear', 'spline', 'none'], "How a user's bias moves over time"),
      factorDrift: choice([true, false], "Whether a user's factors move in the same way"),
      dayEffects: choice(
        ['bias', 'factors', 'none'],
        "What may differ on a single day: the user's bias, or their bias and factors",
      ),
    },
  },
  nmf: {
    summary: 'Non-negative factors of the whole table, blanks as zero (Lee and Seung).',
    predicts: 'never',
    options: { factors, epochs },
  },
  rsnmf: {
    summary: 'Regularized non-negative factors of the known ratings (Luo et al.).',
    predicts: 'always',
    options: { factors, epochs, regularization: regularization(sides), shrinkage: shrinkage(sides) },
  },
  'implicit-als': {
    summary: 'Confidence-weighted least squares for clicks and plays (Hu, Koren and Volinsky).',
    predicts: 'never',
    options: {
      factors,
      epochs,
      regularization: rates(sides, 'Penalty on large values'),
      penalize: choice(
        ['rows', 'interactions'],
        'Whether the penalty counts once per user or item, or once per interaction as in Spark',
      ),
      confidence: choice(
        ['linear', 'log'],
        "How confidence grows with a row's weight w: 1 + αw, or 1 + α log(1 + w/ε)",
      ),
      ratingFloor: {
        kind: 'number',
        min: -limits.magnitude,
        max: limits.magnitude,
        meaning:
          "A rated row's w is its weight times how far its rating is above this; when alpha is given, 0 or the bottom of a scale below 0",
      },
      alpha: { ...positive('α, the confidence gained from an interaction'), min: 0 },
      epsilon: {
        ...positive('ε, the weight at which log confidence starts to level off'),
        when: { confidence: 'log' },
      },
    },
  },
  bpr: {
    summary: 'Bayesian personalized ranking: touched items above untouched ones (Rendle et al.).',
    predicts: 'never',
    options: { factors, epochs, learningRate: learningRate(sides), regularization: regularization(sides) },
  },
  'item-knn': {
    summary: "Each item's most similar items, weighed by what the user made of them (Sarwar et al.; Koren).",
    predicts: 'with ratings',
    options: {
      neighbours,
      similarity: choice(
        ['pearson', 'cosine', 'bm25'],
        'How items are compared: by their ratings, or by who touched them, which only ranks. Without ratings, the first is the second.',
      ),
    },
  },
  'slope-one': {
    summary: 'The mean difference in rating between each pair of items (Lemire and Maclachlan).',
    predicts: 'always',
    options: { neighbours },
  },
  baseline: {
    summary: 'The mean plus a bias for each user and item. What predicted ratings should beat.',
    predicts: 'always',
    options: {
      epochs,
      regularization: rates(sides, 'How many average ratings each bias starts from'),
    },
  },
  popular: {
    summary: 'The items that the most people touched. What lists should beat.',
    predicts: 'never',
    options: {},
  },
} as const satisfies Record<string, AlgorithmSpec>;

export type Algorithm = keyof typeof algorithms;
