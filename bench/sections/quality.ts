import { load, train } from 'latentrec';
import { atLeast, atMost, below, checkColumns, percent, score, size, whole } from '../cells.js';
import { childrensFilms, itemAttributes, userAttributes } from '../data/attributes.js';
import { mainSets, type DataFolder, type SetName } from '../data/folder.js';
import { everyFifth, where } from '../data/ratings.js';
import { heldOutAsVisitors, itemsOf, ndcgOf, trainAndScore } from '../measure/accuracy.js';
import type { Trained } from '../measure/library.js';
import type { Case } from '../report.js';
import type { Section } from './section.js';

const bars: [SetName, { ndcg?: number; rmse?: number }][] = [
  ['ml-100k', { ndcg: 0.39, rmse: 0.88 }],
  ['u1', { rmse: 0.885 }],
  ['ml-latest-small', { ndcg: 0.318, rmse: 0.815 }],
  ['ml-1m', { ndcg: 0.385, rmse: 0.831 }],
  ['movietweetings', { ndcg: 0.139, rmse: 1.498 }],
  ['lastfm', { ndcg: 0.247 }],
];

const storedUsers = (data: DataFolder): Case[] =>
  bars.map(([set, bar]) => ({
    tags: ['auto', 'stored', set],
    async run() {
      const { ndcg, rmse } = await trainAndScore(data.split(set));
      return [
        ...(bar.ndcg ? [[set, 'NDCG@10', ...atLeast(ndcg, bar.ndcg)]] : []),
        ...(bar.rmse ? [[set, 'RMSE', ...atMost(rmse, bar.rmse)]] : []),
      ];
    },
  }));

const withAttributes = (data: DataFolder): Case => ({
  tags: ['auto', 'attributes', 'u1'],
  async run() {
    const attributes = { userAttributes: userAttributes(data), itemAttributes: itemAttributes(data) };
    const { rmse } = await trainAndScore(data.split('u1'), attributes);
    return [['u1', 'RMSE with user and item attributes', ...below(rmse, 0.8808)]];
  },
});

const visitors = (data: DataFolder, set: SetName): Case => ({
  tags: ['auto', 'visitors', set],
  async run() {
    const { training, testing, relevantFrom } = data.split(set);
    const absent = everyFifth(training.user);
    const others = where(training, 'user', (user) => !absent.has(user));
    const theirs = { training, testing: where(testing, 'user', (user) => absent.has(user)), relevantFrom };
    using everyone = await train(training);
    using model = await train(others);
    using popular = await train(others, { algorithm: 'popular' });

    const fromFiveRows = (ranker: Trained) =>
      ndcgOf(theirs, (_, history) =>
        itemsOf(ranker.recommend(history.slice(0, 5), { exclude: itemsOf(history.slice(5)) })),
      );
    const row = (given: string, ndcg: number, against: string, reference: number, bar: number) => [
      ...[set, given, score(ndcg), `${against} ${score(reference)}`],
      ...atLeast(ndcg / reference, bar, percent),
    ];
    const trainedIn = ndcgOf(theirs, (user) => itemsOf(everyone.recommend(user)));
    return [
      row('whole history', heldOutAsVisitors(model, theirs, 'ndcg'), 'trained in', trainedIn, 0.93),
      row('first five rows', fromFiveRows(model), 'popular', fromFiveRows(popular), 1.01),
    ];
  },
});

const children = (data: DataFolder): Case => ({
  tags: ['auto', 'children', 'ml-latest-small'],
  async run() {
    const genre = childrensFilms(data);
    using model = await train(data.whole('ml-latest-small'));
    const listed = (rating: number, novelty = 0) => {
      const history = [1, 364, 588, 595, 4306].map((item) => ({ item, rating }));
      return model.recommend(history, { novelty }).filter(({ item }) => genre.has(item)).length;
    };
    return [
      ['one star', ...atMost(listed(1), 0, whole)],
      ['two stars', ...atMost(listed(2), 0, whole)],
      ['five stars', ...atLeast(listed(5), 3, whole)],
      ['five stars, `novelty: 1`', ...atLeast(listed(5, 1), 6, whole)],
    ];
  },
});

const shipped = (data: DataFolder): Case => ({
  tags: ['auto', 'int8', 'ml-100k'],
  async run() {
    const split = data.split('ml-100k');
    const file = { users: false, precision: 'int8' } as const;
    using exact = await train(split.training);
    using small = await load<number, number>(exact.save(file));
    using complete = await train(data.whole('ml-100k'));
    const [ndcg, rmse] = (['ndcg', 'rmse'] as const).map((metric) => ({
      exact: heldOutAsVisitors(exact, split, metric),
      small: heldOutAsVisitors(small, split, metric),
    }));
    return [
      ['NDCG@10 lost', ...atMost(1 - ndcg.small / ndcg.exact, 0.01, percent)],
      ['RMSE added', ...atMost(rmse.small - rmse.exact, 0.002)],
      ['Size, trained on every row', ...below(complete.save(file).length, 400_000, size)],
    ];
  },
});

export const quality: Section = ({ data }) => [
  {
    title: 'The default model',
    note: "A fifth of the rows are held out. u1 is ml-100k's first fold.",
    columns: ['Data', 'Measure', ...checkColumns],
    cases: [...storedUsers(data), withAttributes(data)],
  },
  {
    title: 'Visitors',
    note: 'Every fifth user is left out of training.',
    columns: ['Data', 'Given', 'NDCG@10', 'Against', ...checkColumns],
    cases: mainSets.map((set) => visitors(data, set)),
  },
  {
    title: "Children's films in a visitor's top 10",
    note: "Trained on all of ml-latest-small. The visitor has rated five children's films.",
    columns: ['Ratings given', ...checkColumns],
    cases: [children(data)],
  },
  {
    title: 'Shipping as int8',
    note: 'The default model for ml-100k, saved without users and measured on visitors.',
    columns: ['Measure', ...checkColumns],
    cases: [shipped(data)],
  },
];
