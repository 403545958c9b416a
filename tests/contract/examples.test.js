import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { promisify } from 'node:util';

const folder = join(import.meta.dirname, '../..', 'examples');

// What each program must print. tests/peers runs those in examples/peers.
const OUTPUTS = {
  'clicks.js': /v3: ladle\n.*tent: (stove, lantern|lantern, stove)\n.*sold out: lantern\n/,
  'evaluate-and-tune.js':
    /^popular: NDCG@10 0\.1.*\nauto: NDCG@10 0\.[3-9].*\nimplicit-als with \d+ factors: /,
  'explain-and-similar.js':
    /Star Wars.*, because you liked Star Wars[^]*Like Godfather, The:\n.*Godfather: Part II/,
  'first-recommendations.js': /user 7:\n( {2}\d\.\d stars .*\n){5}.*cartoons:\n[^]*Beauty and the Beast/,
  'read-a-file.js': /^Read 100004 rows[^]*For 1: \[[^]*rating: \d/,
  'ship-and-personalize.js': /KB for 9066 films\nUsers in the file: 0\n[^]*Return of the Jedi/,
  'threads.js': /Same bytes: true/,
  'update-and-forget.js': /newcomer: Godfather: Part II.*\n.*new film \d\.\d\n.*known: false/,
};

describe('the examples', () => {
  it('are all listed here', () => {
    const programs = readdirSync(folder).filter((name) => name.endsWith('.js') && name !== 'movielens.js');
    assert.deepEqual(programs.sort(), Object.keys(OUTPUTS));
  });

  for (const [name, output] of Object.entries(OUTPUTS)) {
    it(name, async () => {
      const options = { cwd: tmpdir(), timeout: 120_000 };
      const { stdout } = await promisify(execFile)(process.execPath, [join(folder, name)], options);
      assert.match(stdout, output);
    });
  }
});
