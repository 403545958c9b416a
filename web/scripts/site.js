import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, context } from 'esbuild';

const web = fileURLToPath(new URL('..', import.meta.url));
const copied = ['index.html', 'icon.svg', 'data'];

/** The project's own notices, then the licence of every package that `inputs` are files of. */
async function licences(inputs) {
  const packages = new Set(inputs.flatMap((path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const sections = [
    ['latentrec', '../LICENSE'],
    ['Inside latentrec', '../NOTICE'],
  ];
  for (const folder of [...packages].sort()) {
    const file = (await readdir(join(web, folder))).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence file to ship with the demo.`);
    sections.push([folder.replace(/.*node_modules\//, ''), join(folder, file)]);
  }
  const texts = sections.map(
    async ([name, path]) => `===== ${name}\n\n${await readFile(join(web, path), 'utf8')}`,
  );
  return (await Promise.all(texts)).join('\n\n');
}

/** Replaces `folder` with the demo. Every address in it is relative, so it can be served from any path. */
export async function buildSite(folder = join(web, 'dist')) {
  await rm(folder, { recursive: true, force: true });
  const { metafile } = await build({
    absWorkingDir: web,
    entryPoints: { main: 'src/main.tsx', worker: 'src/training/worker.ts', style: 'src/styles/index.css' },
    outdir: folder,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    loader: { '.woff2': 'file' },
    metafile: true,
    // esbuild gives this warning only for a package that is outside node_modules, as ours is here.
    logOverride: { 'ignored-bare-import': 'silent' },
  });
  await writeFile(join(folder, 'licences.txt'), await licences(Object.keys(metafile.inputs)));
  await Promise.all(copied.map((name) => cp(join(web, name), join(folder, name), { recursive: true })));
  return folder;
}

/** Serves `folder` to this machine only: on `port` if that is free, or else on any port that is. */
export async function serveFolder(folder, port = 0) {
  const server = await context({ logLevel: 'silent' });
  const listen = (port) => server.serve({ servedir: folder, host: '127.0.0.1', port });
  const address = await listen(port).catch(() => listen(0));
  return { url: `http://localhost:${address.port}/`, close: () => server.dispose() };
}
