// Every list of the shop, from one model.
const PURCHASE_WEIGHT = 5;

/** `products` is a Map by id of what is on sale, and `shown` the id of the one that is open, if any. */
export function listsFor(model, products, { views, purchases, basket }, shown) {
  const shelf = { count: 6, only: [...products.keys()], exclude: basket, time: Date.now() };
  const history = [...views, ...purchases.map((entry) => ({ ...entry, weight: PURCHASE_WEIGHT }))];
  const perGroup = { by: (item) => products.get(item).department, most: 3 };
  return {
    alsoBought: shown ? model.recommend([shown], shelf) : [],
    completeBasket: basket.length > 0 ? model.recommend(basket, shelf) : [],
    forYou: history.length > 0 ? model.recommend(history, { ...shelf, perGroup }) : [],
    buyAgain: model.recommend(purchases, { ...shelf, onlySeen: true }),
    trending: model.trending({ count: shelf.count, only: shelf.only }),
  };
}
