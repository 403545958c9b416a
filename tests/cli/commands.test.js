import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { algorithms, evaluate, load, split, train } from 'latentrec';
import { readRatings } from 'latentrec/csv';
import { ordersCsv, products } from '../../examples/shop/generate.js';
import { workspace } from './command.js';

const orders = `${ordersCsv()}9001,7,gift-for-ann,1,2020-01-01\n`;
const data = await readRatings(orders, { skipInvalid: true });
const model = await train(data);
const { path, run, succeeds, fails, json } = workspace({
  'orders.csv': orders,
  'products.json': JSON.stringify(products),
  'private.bin': model.save({ users: true }),
  'public.bin': model.save({ users: false }),
});
const published = await load(readFileSync(path('public.bin')));

describe('recommend', () => {
  test("gives the API's lists", () => {
    assert.deepEqual(
      json('recommend public.bin whisk apron --count 4 --novelty 0.5'),
      published.recommend(['whisk', 'apron'], { count: 4, novelty: 0.5 }),
    );
    assert.deepEqual(json('recommend public.bin --trending'), published.trending());
    assert.deepEqual(json('recommend private.bin --user 7'), model.recommend('7'));
  });

  test('shows titles from a catalogue', () => {
    assert.match(
      succeeds('recommend public.bin whisk --items products.json'),
      /^mixing-bowl +-?\d+\.\d{3} +Mixing bowl$/m,
    );
  });

  test('says what the model does not know', () => {
    fails('recommend public.bin wisk', /no item "wisk"/);
    fails('recommend public.bin --user 7', /without --keep-users/);
    fails('recommend orders.csv whisk', /orders.csv: .*not a latentrec model/);
    const { status, stderr } = run('recommend public.bin wisk apron');
    assert.deepEqual([status, /no item "wisk"/.test(stderr)], [0, true]);
  });
});

describe('evaluate', () => {
  test("gives the API's figures, beside the best-sellers'", async () => {
    const report = json('evaluate orders.csv --skip-invalid --holdout 0.1 --task basket --k 5');
    const { training, testing } = split(data, { by: 'time', holdout: 0.1 });
    const measured = async (options) =>
      evaluate(await train(training, options), testing, { task: 'basket', k: 5 });
    assert.deepEqual(
      [report.model, report.bestSellers],
      [await measured(), await measured({ algorithm: 'popular' })],
    );
  });

  test('prints a table', () => {
    assert.match(
      succeeds('evaluate orders.csv --skip-invalid'),
      /task "next"\.\n.*best-sellers\nhitRate +0\.\d+ ± 0\.\d+ +0\.\d+/,
    );
  });
});

describe('export', () => {
  test('tells no more from a private model than from the published one', () => {
    succeeds('export private.bin --count 3 --out site/similar.json');
    const text = readFileSync(path('site/similar.json'), 'utf8');
    assert.equal(succeeds('export public.bin --count 3'), text);
    assert.doesNotMatch(text, /gift-for-ann/);
    const lists = JSON.parse(text);
    assert.deepEqual(Object.keys(lists), [...published.items]);
    assert.deepEqual(
      lists.whisk.map(({ item }) => item),
      published.similarItems('whisk', { count: 3 }).map(({ item }) => item),
    );
  });
});

test('inspect says whether a file holds users', () => {
  assert.match(succeeds('inspect private.bin'), /^users +[\d,]+, .*private$/m);
  const { algorithm, items, users } = json('inspect public.bin');
  assert.deepEqual([algorithm, items, users], ['auto', products.length, 0]);
});

test('ids and titles stay text', () => {
  const ids = ['\x1b[2Jwipe', 'two\nlines', '</script>', '__proto__', '\x9b31m\u202e'];
  const rows = ['a', 'b'].flatMap((user) => ids.map((item) => ({ user, item, 'x\x1b]0;\x07': 'y' })));
  const space = workspace({
    'log.json': JSON.stringify(rows),
    'items.json': JSON.stringify(ids.map((id) => ({ id, title: `${id}\x07!` }))),
  });
  const printed = [
    space.succeeds('train log.json --items items.json --min-users 1 --out m.bin'),
    space.succeeds('recommend m.bin --items items.json'),
    space.succeeds('recommend m.bin --json'),
    space.fails('train log.json --out m.bin --time-column when', /no column named/),
    space.succeeds('export m.bin --min-users 1 --items items.json'),
  ];
  for (const text of printed) assert.doesNotMatch(text.replaceAll('\n', ''), /[\p{Cc}\u202e]/u);
  assert.equal(printed[1].trimEnd().split('\n').length, ids.length);
  assert.doesNotMatch(printed.at(-1), /</);
  assert.deepEqual(Object.keys(JSON.parse(printed.at(-1))).sort(), ids.toSorted());
});

describe('the command line', () => {
  test('a mistake in it has the status 2', () => {
    const mistakes = {
      '': /Name a command/,
      constructor: /no command "constructor"/,
      'train orders.csv': /--out/,
      'train --out m.bin': /latentrec train FILE/,
      'train orders.csv --out': /--out needs a value/,
      'train orders.csv --out m.bin --solver als': /no flag --solver/,
      'train orders.csv --out m.bin --algorithm magic': /--algorithm is "magic", but takes auto\|/,
      'recommend public.bin --count 2 --count 3': /given twice/,
      'recommend public.bin --title-column name': /--items must name/,
    };
    for (const [line, pattern] of Object.entries(mistakes)) fails(line, pattern, 2);
  });

  test("--help has the chosen algorithm's options, and --version the package's", () => {
    const help = succeeds('train --algorithm biased-mf --help');
    for (const { meaning } of Object.values(algorithms['biased-mf'].options))
      assert.ok(help.includes(meaning), meaning);
    assert.match(help, /--learning-rate /);
    const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url)));
    assert.equal(succeeds('--version'), `${version}\n`);
  });

  test('the manual names every flag, and no other', () => {
    const flagsIn = (text) => [...new Set(text.match(/(?<![\w-])--[a-z][a-z-]*/g))].sort();
    const helps = ['', 'train', 'recommend', 'evaluate', 'export', 'inspect'].map((name) =>
      succeeds(`${name} --help`).replace(/The algorithm auto:[^]*?\n\n/, ''),
    );
    const manual = readFileSync(new URL('../../docs/command.md', import.meta.url), 'utf8');
    assert.deepEqual(flagsIn(manual.replace(/^.*--learning-rate.*$/m, '')), flagsIn(helps.join()));
  });
});
