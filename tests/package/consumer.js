import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '..', '..');

/** An empty folder outside the checkout, which lasts as long as the process. */
export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'latentrec-')));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Returns what the command printed, and fails with that if the command does. The time limit only ends a hang. */
export function run(cwd, [command, ...parameters], variables) {
  const env = { ...process.env, npm_config_update_notifier: 'false', ...variables };
  const { status, stdout, stderr, error } = spawnSync(command, parameters, {
    cwd,
    env,
    encoding: 'utf8',
    timeout: 600_000,
  });
  assert.equal(status, 0, `${command} ${parameters.join(' ')}\n${error ?? ''}${stdout}${stderr}`);
  return stdout;
}

/** Packs what has been built, and returns the tarball's path and the names of its files. */
export function pack() {
  const folder = scratch();
  const [{ filename, files }] = JSON.parse(
    run(root, ['npm', 'pack', '--json', '--ignore-scripts', '--pack-destination', folder]),
  );
  return { tarball: join(folder, filename), names: files.map(({ path }) => path) };
}

export function install(folder, source, variables) {
  run(
    folder,
    ['npm', 'install', '--prefix', folder, '--no-audit', '--no-fund', '--prefer-offline', source],
    variables,
  );
}
