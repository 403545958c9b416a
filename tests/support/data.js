import { readFileSync } from 'node:fs';
import Papa from 'papaparse';

export const DAY = 86_400_000;
export const START = Date.UTC(2020, 0, 1);

export const range = (length) => Array.from({ length }, (_, index) => index);
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;
export const dot = (a, b) => sum(Array.from(a, (value, index) => value * b[index]));
export const rms = (values) => Math.sqrt(dot(values, values) / values.length);
export const itemsOf = (list) => list.map(({ item }) => item);
export const historyOf = (rows, id) => rows.filter(({ user }) => user === id);
export const unrated = (rows) => rows.map((row) => ({ ...row, rating: undefined }));

/** Rows from `[user, item, rating?, time?]` tuples. */
export const rowsOf = (...tuples) =>
  tuples.map(([user, item, rating, time]) => ({ user, item, rating, time }));

/** A seeded Lehmer generator. */
export function random(seed = 1) {
  let state = 1 + ((seed * 982_451_653) % 2_147_483_646);
  const uniform = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  return {
    uniform,
    below: (end) => Math.floor(uniform() * end),
    normal: () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()),
  };
}

export function shuffled(values, seed = 1) {
  const { uniform } = random(seed);
  const keyed = values.map((value) => [uniform(), value]);
  return keyed.sort(([a], [b]) => a - b).map(([, value]) => value);
}

/** One row for each pair for which `fields(user, item)` returns an object. Ids count from 0. */
export function grid(users, items, fields) {
  return range(users).flatMap((user) =>
    range(items).flatMap((item) => {
      const row = fields(user, item);
      return row ? [{ user, item, ...row }] : [];
    }),
  );
}

/**
 * Ratings around 3 from planted biases and factors, over a year. `appeal` is how much more often people rate
 * what they like, which is all that a ranker has to learn from.
 */
export function planted({ users = 60, items = 40, density = 0.4, noise = 0.3, appeal = 0, seed = 1 } = {}) {
  const { uniform, normal, below } = random(seed);
  const draw = () => ({ bias: 0.3 * normal(), factors: range(2).map(() => 0.8 * normal()) });
  const [userTruth, itemTruth] = [range(users).map(draw), range(items).map(draw)];
  const truth = (user, item) =>
    3 + userTruth[user].bias + itemTruth[item].bias + dot(userTruth[user].factors, itemTruth[item].factors);
  const rows = grid(users, items, (user, item) => {
    const isRated = uniform() < (2 * density) / (1 + Math.exp(appeal * (3.5 - truth(user, item))));
    return isRated && { rating: truth(user, item) + noise * normal(), time: START + below(365) * DAY };
  });
  return { rows, truth };
}

/** Whole stars from 1 to 5, with ids that can be searched for in a file's bytes. */
export function stars(shape) {
  return planted({ appeal: 1, ...shape }).rows.map(({ user, item, rating, time }) => ({
    user: `person-${user}`,
    item: `film-${item}`,
    rating: Math.min(Math.max(Math.round(rating), 1), 5),
    time,
  }));
}

/** Two camps, even and odd, who each love their own items and hate the other's. */
export function camps(users = 40, items = 24) {
  const { uniform } = random();
  return grid(users, items, (user, item) => {
    const isOwn = user % 2 === item % 2;
    return uniform() < (isOwn ? 0.6 : 0.3) && { rating: isOwn ? 5 : 1 };
  });
}

/** `{ id: names(id) }` for the ids from 0 up to `count`. */
export const attributesOf = (count, names) => Object.fromEntries(range(count).map((id) => [id, names(id)]));

/** One of the MovieLens tables that the demo uses: `ratings` or `films`. */
export function movieLens(name) {
  const text = readFileSync(new URL(`../../web/data/${name}.csv`, import.meta.url), 'utf8');
  return Papa.parse(text, { header: true, dynamicTyping: true, skipEmptyLines: true }).data;
}

export function groupBy(rows, field) {
  const groups = new Map(rows.map((row) => [row[field], []]));
  for (const row of rows) groups.get(row[field]).push(row);
  return groups;
}

/** NDCG at `k` of a list, with a gain of 1 for the items of `relevant`. */
export function ndcg(list, relevant, k) {
  const gain = (places) => sum(places.map((place) => 1 / Math.log2(place + 2)));
  const hits = range(list.length).filter((place) => itemsOf(relevant).includes(list[place].item));
  return gain(hits) / gain(range(Math.min(k, relevant.length)));
}
