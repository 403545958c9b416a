import { train } from 'latentrec';
import { atLeast, atMost, checkColumns, percent, score, whole } from '../cells.js';
import { attributesOf, childrensFilms } from '../data/attributes.js';
import { mainSets, type DataFolder, type SetName } from '../data/folder.js';
import { everyFifth, itemsOf, untimed, where } from '../data/ratings.js';
import {
  heldOutAsVisitors,
  metricNames,
  ndcgOf,
  splitFor,
  trainAndScore,
  type Metric,
} from '../measure/accuracy.js';
import type { Trained } from '../measure/library.js';
import type { Case } from '../report.js';
import type { Section, Settings } from './section.js';

const bars: Record<Metric, Partial<Record<SetName, number>>> = {
  ndcg: { 'ml-100k': 0.402, 'ml-latest-small': 0.334, 'ml-1m': 0.393, movietweetings: 0.153, lastfm: 0.252 },
  rmse: { 'ml-100k': 0.863, u1: 0.871, 'ml-latest-small': 0.795, 'ml-1m': 0.827, movietweetings: 1.492 },
};

const storedUsers = ({ data, overrides }: Settings, metric: Metric): Case[] =>
  Object.entries(bars[metric]).map(([set, bar]) => ({
    tags: ['auto', 'stored', metric, set],
    async run() {
      const scores = await trainAndScore(splitFor(metric, data.split(set as SetName)), overrides);
      return [[set, metricNames[metric], ...(metric === 'rmse' ? atMost : atLeast)(scores[metric], bar)]];
    },
  }));

const withAttributes = (data: DataFolder, algorithm: 'auto' | 'fm', bar?: number): Case => ({
  tags: [algorithm, 'attributes', 'u1'],
  async run() {
    const { rmse } = await trainAndScore(data.split('u1'), { algorithm, ...attributesOf(data) });
    return [['u1', `RMSE of \`${algorithm}\` with user and item attributes`, ...atMost(rmse, bar)]];
  },
});

const visitors = (data: DataFolder, set: SetName): Case => ({
  tags: ['auto', 'visitors', set],
  async run() {
    const { training, testing, relevantFrom } = untimed(data.split(set));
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

export const quality: Section = (settings) => [
  {
    title: 'The default model',
    note: "A random fifth of the rows is held out. Lists are measured without the times, and ratings with them. u1 is ml-100k's first fold.",
    columns: ['Data', 'Measure', ...checkColumns],
    cases: [
      ...storedUsers(settings, 'ndcg'),
      ...storedUsers(settings, 'rmse'),
      withAttributes(settings.data, 'auto', bars.rmse.u1),
      withAttributes(settings.data, 'fm', 0.885),
    ],
  },
  {
    title: 'Visitors',
    note: 'Every fifth user is left out of training.',
    columns: ['Data', 'Given', 'NDCG@10', 'Against', ...checkColumns],
    cases: mainSets.map((set) => visitors(settings.data, set)),
  },
  {
    title: "Children's films in a visitor's top 10",
    note: "Trained on all of ml-latest-small. The visitor has rated five children's films.",
    columns: ['Ratings given', ...checkColumns],
    cases: [children(settings.data)],
  },
];
