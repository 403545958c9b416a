import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, context } from 'esbuild';

const web = fileURLToPath(new URL('..', import.meta.url));
const copied = ['index.html', 'icon.svg', 'data'];

/** Replaces `folder` with the demo. Every address in it is relative, so it can be served from any path. */
export async function buildSite(folder = join(web, 'dist')) {
  await rm(folder, { recursive: true, force: true });
  await build({
    absWorkingDir: web,
    entryPoints: { main: 'src/main.tsx', worker: 'src/training/worker.ts', style: 'src/styles/index.css' },
    outdir: folder,
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    loader: { '.woff2': 'file' },
  });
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
