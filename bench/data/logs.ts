import type { Id } from 'latentrec';
import { sources, type DataFolder } from './folder.js';
import { groupBy, hashedOut, itemsOf, rowsOf } from './ratings.js';
import { NOVEMBER, Shop } from './shop.js';
import { DAY, historyOf, task, type Log, type Row } from './tasks.js';

/** Some files have only an order. Their events are given times around this one. */
const EPOCH = 1_600_000_000;

const listsOf = (data: DataFolder, file: string) =>
  data.records(file, ' ').map((fields) => fields.filter(Boolean).map(Number));

/** The papers' split: each user's last item is wanted, and the one before is in the history but not in training. */
function amazon(data: DataFolder, name: string): Log {
  const users = listsOf(data, `amazon/${name}.txt.gz`).map((items, user) =>
    items.map((item, at) => ({ user, item, time: EPOCH - (items.length - 1 - at) * DAY })),
  );
  const tags = JSON.parse(data.text(`amazon/${name}.attributes.json.gz`)) as Record<string, number[]>;
  const questions = users.map((rows) => ({
    history: historyOf(rows.slice(0, -1)),
    time: EPOCH,
    wanted: itemsOf(rows.slice(-1)),
  }));
  return {
    rows: users.flatMap((rows) => rows.slice(0, -2)),
    tasks: { next: task(questions) },
    descriptions: {
      itemAttributes: new Map(Object.entries(tags).map(([item, own]) => [Number(item), own.map(String)])),
    },
  };
}

/** The papers' split: each click of the later sessions, from the clicks before it. */
function sessions(data: DataFolder, name: string): Log {
  const [training, testing] = ['train', 'test'].map((part) =>
    listsOf(data, `sessions/${name}.${part}.txt.gz`),
  );
  const start = EPOCH + training.length * 60 + 1000;
  const later = testing.map((items, at) =>
    items.map((item, step) => ({ user: training.length + at, item, time: start + step })),
  );
  const questions = later.flatMap((clicks) =>
    clicks
      .slice(1)
      .map(({ item, time }, at) => ({ history: historyOf(clicks.slice(0, at + 1)), time, wanted: [item] })),
  );
  return {
    rows: training.flatMap((items, user) =>
      items.map((item, at) => ({ user, item, time: EPOCH + user * 60 + at })),
    ),
    tasks: { next: task(questions, { count: 20, includeSeen: true }, { rows: later.flat(), task: 'next' }) },
  };
}

/** Trained on the oldest 90%. At each user's first 20 later moments: what they liked then, from all that came before. */
function films(data: DataFolder, name: 'ml-100k' | 'movietweetings'): Log {
  const all = (rowsOf(data.whole(name)) as Required<Row>[]).sort((a, b) => a.time - b.time);
  const cut = all[Math.floor(0.9 * all.length)].time;
  const rows = all.filter(({ time }) => time < cut);
  const known = new Set(itemsOf(rows));
  const { relevantFrom = 0 } = sources[name];
  const users = groupBy(
    all.filter(({ item }) => known.has(item)),
    'user',
  );
  const questions = [...users.values()].flatMap((own) =>
    [
      ...groupBy(
        own.filter(({ time }) => time >= cut),
        'time',
      ),
    ]
      .slice(0, 20)
      .map(([time, now]) => ({
        history: historyOf(own.filter((row) => row.time < time)),
        time,
        wanted: itemsOf(now.filter(({ rating }) => rating >= relevantFrom)),
      })),
  );
  return {
    rows,
    tasks: { next: task(questions.filter(({ history, wanted }) => history.length && wanted.length)) },
  };
}

/** No times: each user's held-out articles, from the rest of theirs. */
function citeulike(data: DataFolder, isHeldOut: (row: Row, at: number) => boolean, only?: Id[]): Log {
  const all = listsOf(data, 'citeulike/users.txt.gz').flatMap((items, user) =>
    items.map((item) => ({ user, item })),
  );
  const rows = all.filter((row, at) => !isHeldOut(row, at));
  const histories = groupBy(rows, 'user');
  const questions = [...groupBy(all.filter(isHeldOut), 'user')].flatMap(([user, held]) => {
    const own = histories.get(user);
    return own ? [{ history: historyOf(own), wanted: itemsOf(held) }] : [];
  });
  return { rows, tasks: { rest: task(questions, { only }, { rows: all.filter(isHeldOut), task: 'rest' }) } };
}

/** Every fifth article is known only by its tags, and the lists are of those alone. */
function coldCiteulike(data: DataFolder): Log {
  const tags = listsOf(data, 'citeulike/tags.txt.gz');
  const isCold = (item: Id) => Number(item) % 5 === 0;
  return {
    ...citeulike(data, ({ item }) => isCold(item), [...tags.keys()].filter(isCold)),
    descriptions: { itemAttributes: new Map(tags.map((own, item) => [item, own.map(String)])) },
  };
}

export const logs = {
  beauty: (data) => amazon(data, 'beauty'),
  toys: (data) => amazon(data, 'toys'),
  sports: (data) => amazon(data, 'sports'),
  diginetica: (data) => sessions(data, 'diginetica'),
  tmall: (data) => sessions(data, 'tmall'),
  retail: (data) => new Shop(data).logAt(NOVEMBER, 14),
  'ml-100k': (data) => films(data, 'ml-100k'),
  movietweetings: (data) => films(data, 'movietweetings'),
  citeulike: (data) => citeulike(data, (_, at) => hashedOut(at)),
  'citeulike-cold': coldCiteulike,
} satisfies Record<string, (data: DataFolder) => Log>;

export type LogName = keyof typeof logs;
