// What every host runs. Modules are passed in, because a plain page imports them by path and the others by name.

export function ratingsFile() {
  const lines = ['user,item,rating,time'];
  // Enough rows for the engine to cut its loops into pieces for several threads.
  for (let row = 1, state = 1; row <= 20_000; row++) {
    state = (state * 48_271) % 2_147_483_647;
    const [user, item] = [state % 601, (state >> 10) % 307];
    lines.push(`u${user},i${item},${1 + ((user + item + (row % 2)) % 5)},${1_600_000_000 + 1000 * row}`);
  }
  return lines.join('\n');
}

export const VISITOR = [{ item: 'i1', rating: 5 }, { item: 'i2' }];

/** For each algorithm, the digest of its saved model and what that recommends once each entry point has loaded it. */
export async function trainAll({ algorithms, load, train }, { csv, serve }, options) {
  const data = await csv.readRatings(ratingsFile());
  const results = {};
  for (const [algorithm, spec] of Object.entries(algorithms)) {
    const brief = 'factors' in spec.options && { factors: 13, epochs: 2 };
    const bytes = (await train(data, { algorithm, ...brief, ...options })).save({ users: true });
    const digest = btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest('SHA-256', bytes))));
    const listFrom = async (open) => (await open(bytes)).recommend(VISITOR, { count: 2 });
    results[algorithm] = { digest, list: await listFrom(load), served: await listFrom(serve.load) };
  }
  // The engine's exceptions are a feature of their own in each host.
  const failure = await train(data, { algorithm: 'mf', learningRate: 1e9 }).catch(String);
  return { ...results, failure };
}

/** Training would finish even if no thread ever started, so this waits for `watchThreads` to hear from one. */
export function startThreads({ train }, watchThreads) {
  return Promise.all([new Promise(watchThreads), train([{ user: 1, item: 1 }], { threads: 2 })]);
}

export async function onBothEngines({ single, threaded, ...others }, watchThreads) {
  async function onThreads() {
    await startThreads(threaded, watchThreads);
    return trainAll(threaded, others, { threads: 2 });
  }
  return { single: await trainAll(single, others).catch(String), threads: await onThreads().catch(String) };
}
