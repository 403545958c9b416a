import type { DataFolder } from './folder.js';
import { groupBy, itemsOf } from './ratings.js';
import { DAY, historyOf, task, type Log, type Question } from './tasks.js';

interface OrderLine {
  order: string;
  user: string;
  item: string;
  time: number;
}

/** Where the shop's year is cut for most figures: the Christmas trade is starting. */
export const NOVEMBER = Date.parse('2011-11-10') / 1000;
/** A product with fewer order lines than this is rare. */
export const RARE = 50;

/** A year of a gift shop's orders. A guest's order is a user of its own. */
export class Shop {
  readonly lines: OrderLine[];
  readonly titles: Map<string, string>;

  constructor(data: DataFolder) {
    this.lines = data
      .records('online-retail/orders.csv.gz', ',')
      .slice(1)
      .map(([order, customer, item, time]) => ({
        order,
        user: customer || `guest ${order}`,
        item,
        time: Number(time),
      }));
    const products = data.records('online-retail/products.csv', /,(.*)/).slice(1);
    this.titles = new Map(products.map(([item, title]) => [item, title]));
  }

  between(from: number, to: number) {
    return this.lines.filter(({ time }) => time >= from && time < to);
  }

  rowsBetween(from: number, to: number) {
    return this.between(from, to)
      .map(({ user, item, time }) => ({ user, item, time }))
      .sort((a, b) => a.time - b.time);
  }

  /** Trained before `cut`, and asked about the known products that were ordered in the next `days`. */
  logAt(cut: number, days: number): Log {
    const rows = this.rowsBetween(0, cut);
    const [byUser, byItem] = [groupBy(rows, 'user'), groupBy(rows, 'item')];
    const future = this.between(cut, cut + days * DAY).filter(({ item }) => byItem.has(item));
    const [fresh, again, basket, also, rare]: Question[][] = [[], [], [], [], []];

    for (const [user, lines] of groupBy(future, 'user')) {
      const history = historyOf(byUser.get(user) ?? []);
      if (history.length === 0) continue;
      const [had, wanted] = [new Set(itemsOf(history)), [...new Set(itemsOf(lines))]];
      const unseen = wanted.filter((item) => !had.has(item));
      again.push({ history, time: cut, wanted });
      if (unseen.length > 0) fresh.push({ history, time: cut, wanted: unseen });
    }

    for (const [order, lines] of groupBy(future, 'order')) {
      if (lines.length < 2 || lines.length > 50) continue;
      const items = itemsOf(lines).sort();
      items.forEach((item, at) => {
        const rest = items.toSpliced(at, 1);
        const fromOne = { history: [{ item }], wanted: rest };
        if (byItem.get(item)!.length < RARE) rare.push(fromOne);
        // A fifth of the lines are enough.
        if ((at + Number(order)) % 5 > 0) return;
        also.push(fromOne);
        basket.push({ history: rest.map((item) => ({ item })), wanted: [item] });
      });
    }

    const heldOut = {
      rows: future.map(({ user, item }) => ({ user, item })),
      task: 'rest',
      time: cut,
    } as const;
    return {
      rows,
      tasks: {
        new: task(fresh, {}, heldOut),
        again: task(again, { includeSeen: true }, heldOut),
        basket: task(basket),
        also: task(also),
        rare: task(rare),
      },
      descriptions: { itemText: new Map([...this.titles].filter(([item]) => byItem.has(item))) },
    };
  }
}
