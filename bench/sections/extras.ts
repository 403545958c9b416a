import { train } from 'latentrec';
import { below, checkColumns, score } from '../cells.js';
import { itemAttributes, userAttributes } from '../data/attributes.js';
import type { DataFolder } from '../data/folder.js';
import { randomNumbers } from '../data/generate.js';
import { distinct, everyFifth, groupBy, historiesOf, rowsOf, where, type Rating } from '../data/ratings.js';
import { errorsOf, heldOut, mean, rootMeanSquare, trainAndScore } from '../measure/accuracy.js';
import type { Options } from '../measure/library.js';
import type { Case } from '../report.js';
import type { Section } from './section.js';

const set = 'ml-100k';
type Solver = 'sgd' | 'als';
/** Sets an experiment up, and returns how to measure its error with and without the extra. */
type Experiment = () => (withExtra: boolean) => Promise<number>;

/** Every fifth user or item has all of its ratings held out. */
function coldSplit(data: DataFolder, side: 'user' | 'item') {
  const ratings = data.whole(set);
  const cold = everyFifth(ratings[side]);
  return {
    training: where(ratings, side, (id) => !cold.has(id)),
    testing: where(ratings, side, (id) => cold.has(id)),
  };
}

function coldUsers(data: DataFolder, algorithm: 'bayesian-mf' | 'svd++') {
  const [split, known] = [coldSplit(data, 'user'), userAttributes(data)];
  const trainedUsers = Object.fromEntries(distinct(split.training.user).map((user) => [user, known[user]]));
  return async (withExtra: boolean) => {
    using model = await train(split.training, {
      algorithm,
      userAttributes: withExtra ? trainedUsers : undefined,
    });
    return rootMeanSquare(errorsOf(model, split, (user) => (withExtra ? { attributes: known[user] } : [])));
  };
}

function coldItems(data: DataFolder) {
  const split = coldSplit(data, 'item');
  return async (withExtra: boolean) => {
    const attributes = withExtra ? itemAttributes(data) : undefined;
    return (await trainAndScore(split, { algorithm: 'bayesian-mf', itemAttributes: attributes })).rmse;
  };
}

function unratedRows(data: DataFolder) {
  const { training, testing } = data.split(set);
  const sparse = everyFifth(training.user);
  const rows = [...historiesOf(training)].flatMap(([user, history]) =>
    history.map(({ item, rating }, rank) => ({
      user,
      item,
      rating: sparse.has(user) && rank >= 3 ? undefined : rating,
    })),
  );
  const theirs = { training, testing: where(testing, 'user', (user) => sparse.has(user)) };
  return async (withExtra: boolean) => {
    const given = withExtra ? rows : rows.filter(({ rating }) => rating !== undefined);
    using model = await train(given, { algorithm: 'svd++' });
    return (await heldOut(model, theirs)).rmse;
  };
}

function noisyRows(data: DataFolder, solver: Solver) {
  const split = data.split(set);
  const random = randomNumbers();
  const noisy = Array.from(split.training.user, () => random() < 0.3);
  const rating = split.training.rating?.map((stars, row) =>
    noisy[row] ? 1 + Math.floor(5 * random()) : stars,
  );
  const weight = Float32Array.from(noisy, (isNoisy) => (isNoisy ? 0.1 : 1));
  return async (withExtra: boolean) => {
    const training = { ...split.training, rating, ...(withExtra && { weight }) };
    return (await trainAndScore({ ...split, training }, { algorithm: 'biased-mf', solver })).rmse;
  };
}

/** The worst-rated items among those with enough ratings to have a reputation. */
function pushTargets(rows: Rating[], count: number) {
  const meanRating = (given: Rating[]) => mean(given.map(({ rating = NaN }) => rating));
  const established = [...groupBy(rows, 'item')].filter(([, given]) => given.length >= 40);
  return established
    .sort(([, a], [, b]) => meanRating(a) - meanRating(b))
    .slice(0, count)
    .map(([item]) => item);
}

function fakeProfiles(data: DataFolder, solver: Solver) {
  const { user, item, rating } = data.split(set).training;
  const [real, users, random] = [rowsOf({ user, item, rating }), distinct(user), randomNumbers()];
  const targets = pushTargets(real, 10);
  // Each profile hides its five-star push among 50 ratings copied from real people.
  const fake = Array.from({ length: 10 * targets.length }, (_, profile) => {
    const cover = Array.from({ length: 50 }, () => real[Math.floor(random() * real.length)]);
    const push = { item: targets[profile % targets.length], rating: 5 };
    return [...cover, push].map((row) => ({ ...row, user: 1e6 + profile }));
  }).flat();
  const meanPrediction = async (rows: Rating[], options: Options) => {
    using model = await train(rows, options);
    return mean(users.flatMap((who) => targets.map((target) => model.predict(who, target))));
  };
  return async (withExtra: boolean) => {
    const options = { algorithm: 'biased-mf', solver, loss: withExtra ? 'huber' : 'squared' } as const;
    return (await meanPrediction([...real, ...fake], options)) - (await meanPrediction(real, options));
  };
}

const compare = (tag: string, label: string, model: string[], experiment: Experiment): Case => ({
  tags: [tag, ...model, set],
  async run() {
    const measure = experiment();
    const without = await measure(false);
    return [[label, model.join(', '), score(without), ...below(await measure(true), without)]];
  },
});

export const extras: Section = ({ data }) => [
  {
    title: 'What the extras add',
    note: 'On ml-100k. Each figure is RMSE, but for Huber loss: how far the pushed items rise in predicted stars.',
    columns: ['Extra', 'Algorithm', 'Without', ...checkColumns],
    cases: [
      ...(['bayesian-mf', 'svd++'] as const).map((algorithm) =>
        compare('cold-users', 'Attributes, for users with no ratings', [algorithm], () =>
          coldUsers(data, algorithm),
        ),
      ),
      compare('cold-items', 'Attributes, for items with no ratings', ['bayesian-mf'], () => coldItems(data)),
      compare('unrated', 'Unrated rows, for users with three ratings', ['svd++'], () => unratedRows(data)),
      ...(['sgd', 'als'] as const).flatMap((solver) => [
        compare('noise', 'Weight 0.1 on the 30% of rows that are noise', ['biased-mf', solver], () =>
          noisyRows(data, solver),
        ),
        compare('huber', 'Huber loss, against 10 fake profiles an item', ['biased-mf', solver], () =>
          fakeProfiles(data, solver),
        ),
      ]),
    ],
  },
];
