// Builds the shop as static files: node examples/shop/build.js [FOLDER]
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { ordersCsv, products } from './generate.js';

const here = import.meta.dirname;
const folder = resolve(process.argv[2] ?? join(here, 'dist'));
const [catalogue, model] = ['products.json', 'model.bin'].map((name) => join(folder, name));

mkdirSync(folder, { recursive: true });
writeFileSync(catalogue, JSON.stringify(products));

// In your own project this is `npx latentrec train orders.csv ...`. The orders stay out of the published folder.
const latentrec = join(here, '../../dist/cli.js');
const flags = '--user-column customer --user-column order --skip-invalid'.split(' ');
execFileSync(process.execPath, [latentrec, 'train', '-', '--items', catalogue, '--out', model, ...flags], {
  input: ordersCsv(),
  stdio: ['pipe', 'inherit', 'inherit'],
});

for (const name of ['index.html', 'style.css']) cpSync(join(here, 'site', name), join(folder, name));
await build({
  entryPoints: [join(here, 'site/main.js')],
  outdir: folder,
  bundle: true,
  minify: true,
  format: 'esm',
  logLevel: 'error',
});
console.log(`\nThe shop is in ${folder}. To see it: npx esbuild --serve=127.0.0.1:8000 --servedir=${folder}`);
