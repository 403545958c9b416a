// Trains with Spark and Surprise through examples/peers, and checks that fromFactors serves what they would.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { fromFactors } from 'latentrec';
import { ratings } from '../../examples/movielens.js';
import { environment } from '../../scripts/toolchain.js';

const root = join(import.meta.dirname, '..', '..');
const examples = join(root, 'examples', 'peers');

const PACKAGES = { spark: ['pyspark=4.1', 'openjdk=17', 'numpy'], surprise: ['scikit-surprise=1.1'] };

// Spark solves users last and exactly, as a fold-in does. Surprise's gradient steps only hover near that solution.
const PEERS = [
  { name: 'Spark ALS, explicit', peer: 'spark', flags: [], median: 1e-4, worst: 1e-3 },
  { name: 'Spark ALS, implicit', peer: 'spark', flags: ['--implicit'], median: 1e-4, worst: 1e-3 },
  { name: 'Surprise SVD', peer: 'surprise', flags: [], median: 0.1, worst: 0.5 },
];

const histories = new Map();
for (const row of ratings) (histories.get(row.user) ?? histories.set(row.user, []).get(row.user)).push(row);

function runPeer(peer, folder, flags) {
  const prefix = environment(peer, PACKAGES[peer]);
  const python = join(prefix, 'bin', 'python');
  const env = {
    ...process.env,
    PATH: `${join(prefix, 'bin')}:${process.env.PATH}`,
    JAVA_HOME: join(prefix, 'lib', 'jvm'),
    SPARK_LOCAL_IP: '127.0.0.1',
  };
  const script = join(examples, `train_${peer}.py`);
  const data = join(root, 'web', 'data', 'ratings.csv');
  execFileSync(python, [script, data, folder, ...flags], { cwd: folder, env, stdio: 'pipe' });
}

/** For each user, how far the fold-in of their history is from their vector, relative to its length. Sorted. */
function distances(model, users) {
  const each = users.map(({ id, factors }) => {
    const folded = model.userFactors(histories.get(String(id)));
    return Math.hypot(...factors.map((value, at) => value - folded[at])) / Math.hypot(...factors);
  });
  each.sort((a, b) => a - b);
  return { median: each[each.length >> 1], worst: each.at(-1) };
}

for (const { name, peer, flags, ...bars } of PEERS) {
  describe(name, () => {
    let folder, factors, model;
    const read = (file) => JSON.parse(readFileSync(join(folder, file), 'utf8'));

    before(async () => {
      folder = mkdtempSync(join(tmpdir(), 'latentrec-peer-'));
      runPeer(peer, folder, flags);
      factors = read('factors.json');
      model = await fromFactors(factors);
    });
    after(() => rmSync(folder, { recursive: true }));

    it('predicts what the peer does', (context) => {
      const theirs = read('predictions.json');
      assert.equal(theirs.length, ratings.length);
      const ours = model.predictsRatings
        ? model.predictMany(theirs)
        : theirs.map(({ user, item }) => model.recommend(user, { only: [item] })[0].score);
      const gap = theirs.reduce((most, row, at) => Math.max(most, Math.abs(row.prediction - ours[at])), 0);
      context.diagnostic(`largest difference ${gap.toPrecision(2)}`);
      assert.ok(gap < 1e-4);
    });

    it("folds each user in near the peer's own vector", (context) => {
      const { median, worst } = distances(model, factors.users);
      context.diagnostic(`relative distance: median ${median.toPrecision(2)}, worst ${worst.toPrecision(2)}`);
      assert.ok(median < bars.median && worst < bars.worst);
    });

    it('lands further away if the penalty is not counted per interaction', async (context) => {
      const { objective } = factors;
      const change = objective.penalize
        ? { penalize: 'rows' }
        : { regularization: 0, shrinkage: objective.regularization };
      const mistaken = await fromFactors({ ...factors, objective: { ...objective, ...change } });
      const { median } = distances(mistaken, factors.users);
      context.diagnostic(`relative distance: median ${median.toPrecision(2)}`);
      assert.ok(median > 2 * bars.median);
    });

    it('runs serve.js', () => {
      const program = [join(examples, 'serve.js'), join(folder, 'factors.json')];
      const titles = execFileSync(process.execPath, program, { encoding: 'utf8' }).trim().split('\n');
      assert.equal(new Set(titles).size, 5);
    });
  });
}
