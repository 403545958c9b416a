// What this visitor has done. It is kept in the browser, and sent nowhere.
const KEY = 'shop-visitor';
const LONGEST = 200;

const newcomer = () => ({ views: [], purchases: [], basket: [] });

export function readVisitor() {
  return JSON.parse(localStorage.getItem(KEY)) ?? newcomer();
}

function change(fields) {
  const visitor = readVisitor();
  localStorage.setItem(KEY, JSON.stringify({ ...visitor, ...fields(visitor) }));
}

function withEntries(history, items) {
  const time = Date.now();
  return [...history, ...items.map((item) => ({ item, time }))].slice(-LONGEST);
}

export const view = (item) => change(({ views }) => ({ views: withEntries(views, [item]) }));

export const addToBasket = (item) => change(({ basket }) => ({ basket: [...new Set([...basket, item])] }));

export const placeOrder = () =>
  change(({ purchases, basket }) => ({ purchases: withEntries(purchases, basket), basket: [] }));

export const forget = () => localStorage.removeItem(KEY);
