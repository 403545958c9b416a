import { DAY, itemsOf, START } from './data.js';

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

const at = (day) => START + day * DAY;

/** Rows that a saved model is given once it is open: for a stored user, a new user and a new item. */
export const LATER_ROWS = [
  { user: 'person-1', item: 'film-6', rating: 2, time: at(500) },
  { user: 'latecomer', item: 'film-2', rating: 5, time: at(501) },
  { user: 'latecomer', item: 'premiere', rating: 4, time: at(502) },
  { user: 'latecomer', item: 'finale', rating: 4, time: at(502) },
  { user: 'person-1', item: 'finale', rating: 5, time: at(503) },
];

/** What every kind of call says about trained, updated, added and forgotten users and items, by the call's name. */
export function allAnswersOf(model) {
  const fan = [{ item: 'premiere', rating: 5, time: at(400) }, { item: 'film-4' }, { item: 'film-4' }];
  const stored = ['person-0', 'person-1', 'newcomer', 'latecomer'].filter((user) => model.hasUser(user));
  const people = [...stored, VISITOR, fan, []];
  const items = ['film-5', 'premiere', 'finale'].filter((item) => model.hasItem(item));
  const byId = (list, field) =>
    Object.fromEntries(list.map((entry) => [entry.item ?? entry.user, entry[field]]));
  const scores = (list) => byId(list, 'score');
  const pairs = (answer) => people.map((who) => items.map((item) => answer(who, item)));
  return {
    options: model.options,
    users: model.users,
    items: model.items,
    recommend: people.map((who) => scores(model.recommend(who, { count: Infinity }))),
    recommendAtTime: people.map((who) =>
      scores(model.recommend(who, { only: items, includeSeen: true, novelty: 0.5, time: at(150) })),
    ),
    explain: people.map((who) => {
      const { base, because } = model.explain(who, 'film-5');
      return { base, because: byId(because, 'contribution') };
    }),
    similarItems: items.map((item) => scores(model.similarItems(item, { count: Infinity }))),
    similarUsers: [stored[0] ?? [], fan].map((who) => scores(model.similarUsers(who, { only: stored }))),
    predict: model.predictsRatings && pairs((who, item) => model.predict(who, item)),
  };
}
