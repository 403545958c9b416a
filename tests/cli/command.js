import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, scratch } from '../package/consumer.js';

export const CLI = join(root, 'dist', 'cli.js');

/** A folder with `files` in it, and ways to run the command there. A line is split by the shell, as if typed. */
export function workspace(files = {}) {
  const folder = scratch();
  const path = (name) => join(folder, name);
  for (const [name, contents] of Object.entries(files)) writeFileSync(path(name), contents);
  const run = (line, input) =>
    spawnSync(`"${process.execPath}" "${CLI}" ${line}`, {
      cwd: folder,
      shell: true,
      input,
      encoding: 'utf8',
      timeout: 120_000,
    });
  function succeeds(line, input) {
    const { status, stdout, stderr } = run(line, input);
    assert.deepEqual([status, stderr], [0, '']);
    return stdout;
  }
  function fails(line, pattern, expected = 1) {
    const { status, stderr } = run(line);
    assert.match(stderr, pattern);
    assert.doesNotMatch(stderr, /^\s+at /m);
    assert.equal(status, expected);
    return stderr;
  }
  return {
    folder,
    path,
    run,
    succeeds,
    fails,
    json: (line, input) => JSON.parse(succeeds(`${line} --json`, input)),
  };
}
