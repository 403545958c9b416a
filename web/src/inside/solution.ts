import type { Id, Model } from 'latentrec';

/** A model's numbers for a small table. A user or an item without ratings has none. */
export interface Solution {
  userFactors: (number[] | undefined)[];
  itemFactors: (number[] | undefined)[];
  userOffsets: (number | undefined)[];
  itemOffsets: (number | undefined)[];
  predictions: (number | undefined)[][];
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/**
 * Splits each score into user offset + item offset + user factors · item factors. What the factors leave of a
 * score is one number for the user plus one for the item, so its means by row and by column recover the two.
 */
export function solutionOf(model: Model, users: string[], items: string[]): Solution {
  const rests = new Map(
    model.users.map((user) => {
      const factors = model.userFactors(user);
      const scores = model.recommend(user, { includeSeen: true, count: items.length });
      const product = (item: Id) =>
        model.itemFactors(item).reduce((sum, value, at) => sum + value * factors[at], 0);
      return [user, new Map(scores.map(({ item, score }) => [item, score - product(item)]))];
    }),
  );
  const userOffset = (user: Id) => mean([...rests.get(user)!.values()]);
  const itemOffset = (item: Id) => mean([...rests].map(([user, row]) => row.get(item)! - userOffset(user)));

  const byUser = <Value>(value: (user: string) => Value) =>
    users.map((user) => (model.hasUser(user) ? value(user) : undefined));
  const byItem = <Value>(value: (item: string) => Value) =>
    items.map((item) => (model.hasItem(item) ? value(item) : undefined));
  return {
    userFactors: byUser((user) => [...model.userFactors(user)]),
    itemFactors: byItem((item) => [...model.itemFactors(item)]),
    userOffsets: byUser(userOffset),
    itemOffsets: byItem(itemOffset),
    predictions: byUser((user) => byItem((item) => model.predict(user, item))).map((row) => row ?? []),
  };
}
