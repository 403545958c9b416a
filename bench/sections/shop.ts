import { load, train, type Id, type Model } from 'latentrec';
import { atLeast, checkColumns, percent, score, whole } from '../cells.js';
import type { DataFolder } from '../data/folder.js';
import { groupBy, itemsOf } from '../data/ratings.js';
import { NOVEMBER, RARE, Shop } from '../data/shop.js';
import { DAY } from '../data/tasks.js';
import { listsFor, mean, scoreLists } from '../measure/accuracy.js';
import type { Section } from './section.js';

const MONTH = 30;
/** Eleven days apart, the judged days fall on every day of the week and at every age of the monthly model. */
const JUDGED_EVERY = 11;

async function trending(data: DataFolder) {
  const shop = new Shop(data);
  using model = await train(shop.rowsBetween(0, NOVEMBER));
  const bestSellers = (from: number, to: number) =>
    [...groupBy(shop.between(from, to), 'item')]
      .sort(([, a], [, b]) => b.length - a.length)
      .slice(0, 10)
      .map(([item]): Id => item);
  const coming = bestSellers(NOVEMBER, NOVEMBER + 14 * DAY);
  const row = (label: string, list: Id[], bar?: number) => [
    label,
    ...atLeast(list.filter((item) => coming.includes(item)).length, bar, whole),
  ];
  return [
    row('`trending`', itemsOf(model.trending()), 6),
    row("The last fortnight's best-sellers", bestSellers(NOVEMBER - 14 * DAY, NOVEMBER)),
    row('Best-sellers of all time', bestSellers(0, NOVEMBER)),
  ];
}

async function variety(data: DataFolder) {
  const shop = new Shop(data);
  const { rows, tasks, descriptions } = shop.logAt(NOVEMBER, 14);
  const orders = groupBy(rows, 'item');
  const words = new Map(
    [...shop.titles].map(([item, title]): [Id, string[]] => [item, title.split(' ').filter(Boolean)]),
  );
  const areAlike = (a: Id, b: Id) => words.get(a)!.filter((word) => words.get(b)!.includes(word)).length >= 2;
  const alikePairs = (list: Id[]) =>
    list.flatMap((item, at) => list.slice(0, at).map((other) => Number(areAlike(item, other))));
  using model = await train(rows, descriptions);

  const choices = [
    {},
    ...[0.25, 0.5, 1].map((diversity) => ({ diversity })),
    ...[0.1, 0.3].map((explore) => ({ explore })),
  ];
  return ['also', 'new'].flatMap((name) =>
    choices.map((options) => {
      const lists = listsFor(model, tasks[name], options);
      return [
        ...[
          name,
          Object.entries(options).flat().join(': ') || 'none',
          score(scoreLists(lists, tasks[name]).ndcg),
        ],
        percent(mean(lists.flatMap(alikePairs))),
        percent(mean(lists.flat().map((item) => Number(orders.get(item)!.length < RARE)))),
        whole(new Set(lists.flat()).size),
      ];
    }),
  );
}

async function replay(data: DataFolder) {
  const shop = new Shop(data);
  const start = shop.lines[0].time - (shop.lines[0].time % DAY) + MONTH * DAY;
  const days = Math.floor((shop.lines.at(-1)!.time - start) / DAY);
  const names = ['new', 'again', 'basket'];
  // For each way to keep a model, for each task, the NDCG of every list.
  const scores: Record<string, number[][]> = {};
  const judge = (way: string, model: Model, tasks: ReturnType<Shop['logAt']>['tasks']) =>
    names.forEach((name, at) => {
      const { length } = tasks[name].questions;
      const { ndcg } = scoreLists(listsFor(model, tasks[name]), tasks[name]);
      (scores[way] ??= names.map(() => []))[at].push(...Array<number>(length).fill(ndcg));
    });

  let live: Model = await train(shop.rowsBetween(0, start));
  for (let month = 0; month * MONTH < days; month++) {
    using stale = await live.retrain();
    live.dispose();
    live = await load(stale.save({ users: true }));
    for (let day = month * MONTH; day < Math.min(days, (month + 1) * MONTH); day++) {
      const morning = start + day * DAY;
      if (day % JUDGED_EVERY === 0) {
        const { rows, tasks } = shop.logAt(morning, 1);
        // Training depends on the rows alone, so the days that are not judged need none.
        using fresh = await train(rows);
        judge('Retrained daily', fresh, tasks);
        judge('Updated daily, retrained monthly', live, tasks);
        judge('Retrained monthly', stale, tasks);
      }
      live.update(shop.rowsBetween(morning, morning + DAY));
    }
  }
  live.dispose();
  return Object.entries(scores).map(([way, byTask]) => [way, ...byTask.map((values) => score(mean(values)))]);
}

export const shop: Section = ({ data }) => [
  {
    title: "How many of the next fortnight's ten most ordered products a top 10 holds",
    columns: ['List', ...checkColumns],
    cases: [{ tags: ['trending'], run: () => trending(data) }],
  },
  {
    title: 'What `diversity` and `explore` cost and gain',
    note: `On retail, with titles. Two products are alike when their titles share two words. A rare one has under ${RARE} order lines.`,
    columns: ['Task', 'Option', 'NDCG@10', 'Alike pairs', 'Rare products', 'Products shown'],
    cases: [{ tags: ['variety'], run: () => variety(data) }],
  },
  {
    title: "A year of the shop's orders, day by day",
    note: `NDCG@10 on the orders of every ${JUDGED_EVERY}th day after the first month, from the model as it stood that morning.`,
    columns: ['Model', 'new', 'again', 'basket'],
    cases: [{ tags: ['replay'], run: () => replay(data) }],
  },
];
