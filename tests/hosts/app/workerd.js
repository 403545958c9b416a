import * as single from 'latentrec';
import * as csv from 'latentrec/csv';
import * as serve from 'latentrec/serve';
import { ratingsFile, trainAll, VISITOR } from './scenario.js';

/** Local workerd has a running clock. A deployed Worker's stands still while its code runs. */
async function withFrozenClock() {
  const data = await csv.readRatings(ratingsFile());
  performance.now = () => 0;
  const options = { algorithm: 'mf', epochs: 2000, signal: AbortSignal.timeout(100) };
  const outcome = await single.train(data, options).then(
    () => 'finished',
    ({ name }) => name,
  );
  delete performance.now;
  return outcome;
}

/** The engine's memory is capped, as a Worker's is, and these models come to several times the cap. */
async function afterDropping() {
  const user = Int32Array.from({ length: 2000 }, (_, at) => at);
  const options = { algorithm: 'mf', factors: 1024, epochs: 1 };
  const bytes = (
    await single.train(
      { user, item: user.map(() => 0), rating: user },
      { ...options, solver: 'sgd', learningRate: 1e-9 },
    )
  ).save({ users: true });
  for (let total = 0; total < 400e6; total += bytes.length) await single.load(bytes);
  return 'loaded';
}

export default {
  async test(controller, { MODEL }) {
    const shipped = (await serve.load(MODEL)).recommend(VISITOR);
    console.log(
      JSON.stringify({
        shipped,
        single: await trainAll(single, { csv, serve }),
        withFrozenClock: await withFrozenClock(),
        afterDropping: await afterDropping().catch(String),
      }),
    );
  },
};
