// Makes up what a shop's own software would export: its products, and a year of orders that ends today.

/** Each department has sets of products that are bought together. A * marks those that run out. */
const DEPARTMENTS = {
  Camping: [
    ['Ridge tent', 'Tent pegs', 'Groundsheet', 'Mallet', 'Sleeping bag', 'Sleeping mat'],
    ['Camp stove', 'Gas canister*', 'Mess tin', 'Enamel mug', 'Storm matches*', 'Lantern'],
  ],
  Kitchen: [
    ['Cake tin', 'Whisk', 'Mixing bowl', 'Baking paper*', 'Cooling rack', 'Apron'],
    ['Coffee grinder', 'Coffee beans*', 'Filter papers*', 'Pour-over cone', 'Kettle', 'Milk jug'],
  ],
  Garden: [
    ['Seed tray', 'Tomato seeds*', 'Compost*', 'Plant labels', 'Watering can', 'Trowel'],
    ['Bird feeder', 'Bird seed*', 'Nest box', 'Bird bath', 'Binoculars', 'Field guide'],
  ],
  Studio: [
    ['Watercolours', 'Round brush', 'Watercolour paper*', 'Palette', 'Easel', 'Masking tape*'],
    ['Fountain pen', 'Blue ink*', 'Notebook*', 'Blotter', 'Envelopes*', 'Sealing wax'],
  ],
  Winter: [['Sledge', 'Wool hat', 'Mittens', 'Snow shovel', 'Hand warmers*', 'Flask']],
};

const [CUSTOMERS, ORDERS, DAYS, DAY] = [1500, 6000, 365, 86_400_000];

/** In its last days the shop has a run on winter goods, so that something is trending. */
const COLD_DAYS = 10;

const sets = Object.entries(DEPARTMENTS).flatMap(([department, lists]) =>
  lists.map((names) =>
    names.map((name) => {
      const title = name.replace('*', '');
      return { sku: title.toLowerCase().replaceAll(' ', '-'), title, department, runsOut: name !== title };
    }),
  ),
);

export const products = sets.flat().map(({ sku, title, department }) => ({ sku, title, department }));

/** The orders as CSV, with guests and returns among them, as in a real export. */
export function ordersCsv() {
  let state = 1;
  const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const below = (count) => Math.floor(random() * count);
  const customers = Array.from({ length: CUSTOMERS }, () => ({
    hobbies: [sets[below(sets.length - 1)], sets[below(sets.length - 1)]],
    owned: new Set(),
  }));
  const lines = ['order,customer,sku,quantity,date'];
  for (let order = 1; order <= ORDERS; order++) {
    const daysAgo = DAYS * (1 - order / ORDERS);
    const date = new Date(Date.now() - daysAgo * DAY).toISOString();
    const number = below(CUSTOMERS);
    const { hobbies, owned } = customers[number];
    const customer = random() < 0.15 ? '' : number + 1;
    const set = random() < (daysAgo < COLD_DAYS ? 0.7 : 0.02) ? sets.at(-1) : hobbies[below(2)];
    for (const { sku, runsOut } of [...set, sets.flat()[below(products.length)]]) {
      if (random() > 0.4 || (owned.has(sku) && !runsOut)) continue;
      owned.add(sku);
      lines.push([order, customer, sku, random() < 0.01 ? -1 : 1, date].join());
    }
  }
  return `${lines.join('\n')}\n`;
}
