import { itemsOf } from './data.js';

export const FIXTURES = new URL('../fixtures/v1/', import.meta.url);

const VISITOR = {
  history: [
    { item: 'film-1', rating: 5, time: '2020-03-01' },
    { item: 'film-2', rating: 1, time: '2020-09-01' },
    { item: 'film-3' },
  ],
  attributes: ['kind 1'],
};

/** What a saved model is expected to keep saying: ids exactly, and numbers up to rounding. */
export function answersOf(model) {
  const lists = [...model.users.slice(0, 2), VISITOR, []].map((who) =>
    model.recommend(who, { count: 4, time: '2020-06-01' }),
  );
  return {
    exact: { options: model.options, users: model.users, items: model.items, lists: lists.map(itemsOf) },
    numbers: lists.map((list) => list.flatMap(({ score, rating }) => [score, rating ?? []].flat())),
  };
}
