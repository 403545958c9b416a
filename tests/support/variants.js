import { describe } from 'node:test';
import { algorithms } from 'latentrec';

/** Options that select each algorithm with its defaults. */
export const DEFAULTS = Object.keys(algorithms).map((algorithm) => ({ algorithm }));

/** Those, and each with one of its choices changed. */
export const VARIANTS = DEFAULTS.flatMap(({ algorithm }) => [
  { algorithm },
  ...Object.entries(algorithms[algorithm].options).flatMap(([name, spec]) =>
    (spec.choices ?? [])
      .filter((choice) => choice !== spec.default)
      .map((choice) => ({ algorithm, [name]: choice })),
  ),
]);

/** The defaults, and the variants that are a different way to train. */
export const METHODS = VARIANTS.filter(
  ({ solver, fill, similarity, ...rest }) => solver || fill || similarity || Object.keys(rest).length === 1,
);

export const nameOf = ({ algorithm, ...options }) =>
  [algorithm, ...Object.entries(options).map(([name, value]) => `${name}: ${JSON.stringify(value)}`)].join(
    ', ',
  );

/** Whether it predicts ratings once it is trained on some. */
export const predicts = ({ algorithm, fill, similarity = 'pearson' }) =>
  algorithms[algorithm].predicts !== 'never' && fill !== 'zero' && similarity === 'pearson';

export const hasFactors = ({ algorithm }) => 'factors' in algorithms[algorithm].options;

/** Whether it learns that people differ in what they like. */
export const isPersonal = ({ algorithm }) => !['baseline', 'popular', 'slope-one'].includes(algorithm);

/** `options`, with those of `wanted` that its algorithm has. */
export function withOffered(options, wanted) {
  const offered = Object.entries(wanted).filter(([name]) => name in algorithms[options.algorithm].options);
  return { ...options, ...Object.fromEntries(offered) };
}

export function describeEach(variants, body) {
  for (const options of variants) describe(nameOf(options), () => body(options));
}
