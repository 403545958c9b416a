import { load } from 'latentrec/serve';
import { listsFor } from './lists.js';
import { addToBasket, forget, placeOrder, readVisitor, view } from './visitor.js';

const find = (selector) => document.querySelector(selector);

const loading = load(fetch('model.bin')).catch(() => {
  find('[role=status]').textContent = 'Recommendations are not available just now.';
});
const catalogue = await (await fetch('products.json')).json();
const products = new Map(catalogue.map((product) => [product.sku, product]));
let model;

const element = (tag, properties, ...children) => {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
};

function fill(shelf, items) {
  const cards = items
    .flatMap((sku) => products.get(sku) ?? [])
    .map(({ sku, title, department }) =>
      element(
        'li',
        {},
        element('a', { href: `#${new URLSearchParams({ sku })}` }, title, element('small', {}, department)),
      ),
    );
  find(`#${shelf} ul`).replaceChildren(...cards);
  find(`#${shelf}`).hidden = cards.length === 0;
}

const shownProduct = () => products.get(new URLSearchParams(location.hash.slice(1)).get('sku'));

function render() {
  const [visitor, product] = [readVisitor(), shownProduct()];
  find('h1').textContent = product?.title ?? 'Welcome';
  find('#add').hidden = !product;
  fill('basket', visitor.basket);
  fill('everything', [...products.keys()]);
  const lists = model ? listsFor(model, products, visitor, product?.sku) : {};
  for (const [shelf, list] of Object.entries(lists))
    fill(
      shelf,
      list.map(({ item }) => item),
    );
}

function navigate() {
  const product = shownProduct();
  if (product) view(product.sku);
  render();
}

const actions = { add: () => addToBasket(shownProduct().sku), order: placeOrder, forget };
for (const [id, action] of Object.entries(actions)) {
  find(`#${id}`).onclick = () => {
    action();
    render();
  };
}
window.onhashchange = () => {
  navigate();
  find('h1').focus();
};

// The shop works before the model has come, and without it.
navigate();
model = await loading;
render();
