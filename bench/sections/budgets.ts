import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { atMost, below, checkColumns, duration, size, times } from '../cells.js';
import { runInNode, timeStartup } from '../hosts/node.js';
import { inPackage } from '../paths.js';
import type { Case, Table } from '../report.js';

/** The main entry and every chunk that it imports, each gzipped as a server would send it. */
async function gzippedEntry() {
  const { metafile } = await build({
    entryPoints: [inPackage('dist/index.js')],
    bundle: true,
    platform: 'node',
    format: 'esm',
    write: false,
    metafile: true,
    logLevel: 'silent',
  });
  return Object.keys(metafile.inputs).reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
}

const budget = (tag: string, measure: () => string[][] | Promise<string[][]>): Case => ({
  tags: ['budgets', tag],
  run: async () => measure(),
});

/** The speed goals that have no peer. */
export const budgets: Table = {
  title: 'Budgets',
  note: 'The default model, on generated ratings, in fresh processes.',
  columns: ['Measure', ...checkColumns],
  cases: [
    budget('visitor', () => {
      const { warm } = runInNode({ call: 'recommend-visitor', ratings: 1e6, items: 10_000 });
      return [["A visitor's top 10 of 10,000 items, from 20 ratings", ...below(warm, 1, duration)]];
    }),
    budget('startup', () => {
      const median = Array.from({ length: 5 }, timeStartup).sort((a, b) => a - b)[2];
      return [['First import to ready, median of five', ...below(median, 30, duration)]];
    }),
    budget('size', async () => [['Main entry, gzipped', ...below(await gzippedEntry(), 200_000, size)]]),
    budget('10m', () => {
      const [small, large] = [1e6, 1e7].map((ratings) => runInNode({ call: 'train', ratings }));
      const both = `${duration(large.warm)} against ${duration(small.warm)}`;
      return [
        [
          `Training on 10 million ratings and on 1 million: ${both}`,
          ...atMost(large.warm / small.warm, 13, times),
        ],
        ['Peak memory for 10 million, with Node and the input', ...atMost(large.peakBytes, 1e9, size)],
      ];
    }),
  ],
};
