import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { train } from 'latentrec';
import { atMost, below, checkColumns, duration, size, times } from '../cells.js';
import type { DataFolder } from '../data/folder.js';
import { logs } from '../data/logs.js';
import { groupBy } from '../data/ratings.js';
import { historyOf } from '../data/tasks.js';
import { timeSlowVisit } from '../hosts/chromium.js';
import { runInNode, timeStartup } from '../hosts/node.js';
import { PUBLISHED } from '../measure/library.js';
import { median, time } from '../measure/timing.js';
import { inPackage } from '../paths.js';
import type { Table } from '../report.js';

/** A page's script, bundled and minified. */
async function bundled(contents: string) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: inPackage('') },
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  return outputFiles[0].contents;
}

async function download(entry: string, bar: number) {
  const { length } = gzipSync(await bundled(`export * from '${entry}';`));
  return [[`\`${entry}\`, bundled and gzipped`, ...below(length, bar, size)]];
}

async function visitor(data: DataFolder) {
  const { rows } = logs.diginetica(data);
  const sessions = [...groupBy(rows, 'user').values()].filter(({ length }) => length >= 20);
  const histories = sessions.map((session) => historyOf(session.slice(0, 20)));
  using model = await train(rows);
  const { warm } = await time((index) => model.recommend(histories[index % histories.length]));
  return [["A visitor's top 10 from 20 clicks, on diginetica", ...below(warm, 0.3, duration)]];
}

async function firstList(data: DataFolder, precision: 'int8' | 'int4') {
  const [script, file] = ['bench/build/shop.js', 'bench/build/shop.bin'];
  const { rows } = logs.retail(data);
  using model = await train(rows);
  const bytes = model.save({ ...PUBLISHED, precision });
  writeFileSync(inPackage(file), bytes);
  const page = `import { load } from 'latentrec/serve';
    const model = await load(fetch('/${file}'));
    if (model.recommend([${JSON.stringify(rows[0].item)}]).length === 10) document.title = performance.now();`;
  writeFileSync(inPackage(script), await bundled(page));
  const visits = [await timeSlowVisit(script), await timeSlowVisit(script), await timeSlowVisit(script)];
  return [
    [
      `The shop's first list in Chromium at 1.6 Mbit/s, from ${size(bytes.length)} of ${precision}, median of three`,
      ...below(median(visits), 3000, duration),
    ],
  ];
}

function tenMillion() {
  const [small, large] = [1e6, 1e7].map((rows) => runInNode({ call: 'train', rows }));
  const both = `${duration(large.warm)} against ${duration(small.warm)}`;
  return [
    [
      `Training on 10 million generated ratings and on 1 million: ${both}`,
      ...atMost(large.warm / small.warm, 13, times),
    ],
    ['Peak memory for 10 million, with Node and the input', ...atMost(large.peakBytes, 1e9, size)],
  ];
}

const startup = () => [
  [
    'First import to ready, median of five',
    ...below(median(Array.from({ length: 5 }, timeStartup)), 30, duration),
  ],
];

/** The speed goals that have no peer. */
export const budgets = (data: DataFolder): Table => ({
  title: 'Budgets',
  note: 'With the default model.',
  columns: ['Measure', ...checkColumns],
  cases: Object.entries({
    visitor: () => visitor(data),
    startup,
    size: async () => [
      ...(await download('latentrec/serve', 80_000)),
      ...(await download('latentrec', 300_000)),
    ],
    'first-list': async () => [...(await firstList(data, 'int8')), ...(await firstList(data, 'int4'))],
    '10m': tenMillion,
  }).map(([tag, measure]) => ({ tags: ['budgets', tag], run: async () => measure() })),
});
