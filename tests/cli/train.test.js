import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { load, train } from 'latentrec';
import { readRatings } from 'latentrec/csv';
import { ordersCsv, products } from '../../examples/shop/generate.js';
import { input } from '../support/files.js';
import { CLI, workspace } from './command.js';

const orders = `${ordersCsv()}9001,7,gift-for-ann,1,2020-01-01\n`;
const { folder, path, succeeds, fails, json } = workspace({
  'orders.csv': orders,
  'products.json': JSON.stringify(products),
  'toy.csv': 'user,item\nann,tent\nann,stove\nbob,tent',
  'other.csv': 'sku,title\nZ9,Zither',
  'old.bin': 'the old model',
});
const bytesOf = (name) => readFileSync(path(name));
const QUICK = '--skip-invalid --skip-check';

test('an export becomes a model that can be published, and a report in plain words', async () => {
  const report = succeeds('train orders.csv --items products.json --skip-invalid --out public/model.bin');
  assert.match(report, /^Read [\d,]+ rows from orders.csv.*\n {2}user: "customer"\n[^]*not read: "order"/);
  assert.match(report, /Skipped [\d,]+ rows like line \d+, where the weight/);
  assert.match(report, /the user is blank\.\n +Pass --user-column customer --user-column order /);
  assert.match(report, /leaves out 1 item /);
  assert.match(
    report,
    /missing item was in the top 10 \d+% of the time\.\n.*best-sellers manage.*The model is better/,
  );
  assert.match(report, /\nWith [A-Z][\w ]+ \([a-z-]+\):\n {2}[A-Z]/);
  const model = await load(bytesOf('public/model.bin'));
  assert.deepEqual([model.users.length, model.items.length], [0, products.length]);
  assert.ok(!bytesOf('public/model.bin').includes('gift-for-ann'));
  assert.deepEqual(readdirSync(path('public')), ['model.bin']);
});

test('it gives the bytes that the API gives, from a file, from gzip and from standard input', async () => {
  const flags = `${QUICK} --algorithm implicit-als --factors 4 --seed 3 --threads 2`;
  succeeds(`train orders.csv --out a.bin ${flags}`);
  const report = json(`train - --out b.bin ${flags}`, gzipSync(orders));
  const data = await readRatings(orders, { skipInvalid: true });
  const model = await train(data, { algorithm: 'implicit-als', factors: 4, seed: 3 });
  const expected = Buffer.from(model.save({ users: false, precision: 'int8' }));
  assert.ok(bytesOf('a.bin').equals(expected) && bytesOf('b.bin').equals(expected));
  assert.deepEqual(
    [report.read.rows, report.read.skipped, report.bytes],
    [data.length, data.skipped, expected.length],
  );
});

test('users are kept only on request, in a file that others cannot read', async () => {
  assert.match(succeeds('train toy.csv --out kept.bin --keep-users'), /keep it private/);
  assert.deepEqual([...(await load(bytesOf('kept.bin'))).users], ['ann', 'bob']);
  assert.equal(statSync(path('kept.bin')).mode & 0o077, 0);
});

test("a log's own descriptions label the samples", () => {
  const log = 'customer,sku,Description\nann,1,Tent\nann,2,Stove\nbob,1,Tent';
  assert.match(succeeds('train - --out c.bin --min-users 1', log), /With Tent \(1\):\n {2}Stove \(2\)/);
});

test('a failure leaves the old model, and names flags', () => {
  fails('train toy.csv --out old.bin', /--min-users 1/);
  fails('train orders.csv --out old.bin', /orders.csv: Line \d+: [^{]*--skip-invalid[^{]*$/);
  fails('train toy.csv --out old.bin --factors 0', /--factors is 0/);
  fails('train toy.csv --out old.bin --item-column sku', /no column named "sku".*\nSet --item-column\./);
  fails('train toy.csv --out old.bin --items other.csv', /none of the log's items.*"Z9".*"tent"/);
  fails('train absent.csv --out old.bin', /absent.csv: no such file/);
  assert.equal(bytesOf('old.bin').toString(), 'the old model');
});

test('so does a disk that fills while the model is written', () => {
  const line = `ulimit -f 1; "${process.execPath}" "${CLI}" train orders.csv --out old.bin ${QUICK}`;
  const { status, stderr } = spawnSync(line, { cwd: folder, shell: true, encoding: 'utf8' });
  assert.match(stderr, /old.bin: file too large/);
  assert.equal(status, 1);
  assert.equal(bytesOf('old.bin').toString(), 'the old model');
  assert.deepEqual(
    readdirSync(folder).filter((name) => name.endsWith('.tmp')),
    [],
  );
});

test('it writes over no input and no folder', () => {
  fails('train toy.csv --out ./toy.csv', /would overwrite/, 2);
  fails('train toy.csv --out .', /must name a file/, 2);
});

test('the flags that a refusal suggests read the file', () => {
  const rows = {
    'index-column.csv': 3,
    'guests-and-returns.csv': 3,
    'headerless-grid.csv': 9,
    'baskets.csv': 6,
    'minus-one-is-unrated.csv': 5,
  };
  const files = Object.keys(rows).map((name) => [input(name), rows[name]]);
  for (const [file, count] of [...files, ["user,chef's dish\nann,soup", 1]]) {
    const space = workspace({ log: file });
    const line = 'train log --out m.bin --keep-users --skip-check';
    const [, flags] = /^Pass (.*?) (?:if|to) /m.exec(space.fails(line, /^latentrec: log: Line/));
    assert.equal(space.json(`${line} ${flags}`).read.rows, count, flags);
  }
});

test('a bar is drawn on a terminal', { skip: process.platform !== 'linux' }, () => {
  const line = `"${process.execPath}" "${CLI}" train orders.csv --out d.bin ${QUICK}`;
  const { stdout } = spawnSync('script', ['-qec', line, '/dev/null'], {
    cwd: folder,
    encoding: 'utf8',
    env: { ...process.env, TERM: 'xterm' },
  });
  assert.match(stdout, /Training \[#+-*\] \d+%/);
});
