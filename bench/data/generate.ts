import type { Ratings } from './ratings.js';

/** Repeatable numbers in [0, 1), from a 32-bit linear congruential generator. */
export function randomNumbers(seed = 1) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export interface Shape {
  rows: number;
  /** Star ratings by default. Clicks always have times. */
  kind?: 'ratings' | 'timed-ratings' | 'clicks';
  /** By default, a catalogue that grows as MovieLens's do for ratings, and ten times as large for clicks. */
  items?: number;
  /** How many of the clicks are user 0's. */
  heaviest?: number;
}

const tastes = 12;
const year = 365 * 86_400;

function shuffle(columns: (Int32Array | Float32Array | Float64Array)[]) {
  for (const column of columns) {
    const random = randomNumbers();
    for (let row = column.length - 1; row > 0; row--) {
      const other = Math.floor(random() * (row + 1));
      const value = column[row];
      column[row] = column[other];
      column[other] = value;
    }
  }
}

/**
 * Star ratings in random order, with no repeated pair. Popularity and activity are long-tailed, and each user
 * picks one group of items more often and rates it higher. Ids count from 0.
 */
function stars({ rows, items = Math.round(4 * Math.sqrt(rows)), kind }: Shape): Ratings {
  const random = randomNumbers(rows);
  const ratings = { user: new Int32Array(rows), item: new Int32Array(rows), rating: new Float32Array(rows) };
  const time = kind === 'timed-ratings' ? new Float64Array(rows) : undefined;
  const itemBias = Float32Array.from({ length: items }, () => 1.6 * (random() - 0.5));
  const lastUser = new Int32Array(items).fill(-1);
  // Rows at a fixed stride walk the catalogue, so that the end of the tail appears too.
  const stride = Math.max(1, Math.floor(rows / items));
  const pick = (taste: number) => {
    const item = Math.floor(items * random() ** 3);
    return random() < 0.5 ? item : (item - (item % tastes) + taste) % items;
  };

  for (let user = 0, row = 0; row < rows; user++) {
    const [taste, bias, joined] = [user % tastes, random() - 0.5, 1.5e9 + 4 * year * random()];
    const activity = Math.min(items / 4, 2000, 30 / (1 - random()) ** 0.8);
    for (const end = Math.min(rows, row + Math.ceil(activity)); row < end; row++) {
      let item = row % stride === 0 && row / stride < items ? row / stride : pick(taste);
      while (lastUser[item] === user) item = pick(taste);
      lastUser[item] = user;
      const rating = 3 + bias + itemBias[item] + Number(item % tastes === taste) + 2.5 * (random() - 0.5);
      ratings.user[row] = user;
      ratings.item[row] = item;
      ratings.rating[row] = Math.min(5, Math.max(1, Math.round(rating)));
      if (time) time[row] = Math.round(joined + year * random() ** 4);
    }
  }
  const generated = time ? { ...ratings, time } : ratings;
  shuffle(Object.values(generated));
  return generated;
}

/** A site's log. Most users click a few times. A click repeats the last, moves to an item near it, or follows popularity. */
function clicks({
  rows,
  items = Math.round(Math.min(rows / 10, 40 * Math.sqrt(rows))),
  heaviest,
}: Shape): Ratings {
  const random = randomNumbers(rows);
  const log = { user: new Int32Array(rows), item: new Int32Array(rows), time: new Float64Array(rows) };
  for (let user = 0, row = 0; row < rows; user++) {
    const activity = user === 0 && heaviest ? heaviest : Math.min(500, 3 / (1 - random()) ** 0.7);
    let [item, time] = [0, 1.5e9 + (year * row) / rows];
    for (const start = row, end = Math.min(rows, row + Math.ceil(activity)); row < end; row++) {
      const draw = row === start ? 1 : random();
      if (draw > 0.6) item = Math.floor(items * random() ** 2);
      else if (draw > 0.1) item = (item + 1 + Math.floor(8 * random())) % items;
      time += random() < 0.1 ? Math.min(86_400, year / activity) : 60;
      [log.user[row], log.item[row], log.time[row]] = [user, item, Math.round(time)];
    }
  }
  return log;
}

export const generate = (shape: Shape) => (shape.kind === 'clicks' ? clicks(shape) : stars(shape));
