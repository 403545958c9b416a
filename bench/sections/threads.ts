import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { train } from 'latentrec';
import { atLeast, checkColumns, duration, times, verdict } from '../cells.js';
import { logs, type LogName } from '../data/logs.js';
import { columnsOf } from '../data/tasks.js';
import { trainOnTwoThreads, type Options, type Trained } from '../measure/library.js';
import { time } from '../measure/timing.js';
import type { Case } from '../report.js';
import type { Section } from './section.js';

const trainings: Options[] = [
  { algorithm: 'biased-mf', solver: 'als' },
  { algorithm: 'biased-mf', solver: 'sgd' },
  { algorithm: 'implicit-als' },
  { algorithm: 'bayesian-mf' },
  { algorithm: 'auto' },
  { algorithm: 'svd' },
  { algorithm: 'svd', factors: 100 },
  { algorithm: 'rsnmf' },
];

/** `trainWith` trains on the engine under test. `output` must not depend on that engine. */
type Work = (trainWith: (options: Options) => Promise<Trained>) => Promise<{ warm: number; output: unknown }>;

const training =
  (options: Options): Work =>
  async (trainWith) => {
    const { warm, result } = await time(() => trainWith(options));
    using model = result;
    return { warm, output: model.save({ users: true }) };
  };

const allLists: Work = async (trainWith) => {
  using model = await trainWith({ algorithm: 'implicit-als', factors: 64 });
  const { warm, result } = await time(() => model.recommendMany(model.users));
  return { warm, output: result };
};

/** Two threads run faster on cores that share a cache. A pause between rounds lets the host place them afresh. */
const ROUNDS = 3;
const IDLE_MS = 300;
/** No further round starts after this long. */
const BUDGET_MS = 4000;

/** Each engine's best round. The engines take turns. */
async function bestOfRounds(work: Work, engines: Parameters<Work>[0][]) {
  const best: Awaited<ReturnType<Work>>[] = [];
  const deadline = performance.now() + BUDGET_MS;
  for (let round = 0; round < ROUNDS && performance.now() < deadline; round++) {
    for (const [at, engine] of engines.entries()) {
      await setTimeout(IDLE_MS);
      const result = await work(engine);
      if (round === 0 || result.warm < best[at].warm) best[at] = result;
    }
  }
  return best;
}

export const threads: Section = ({ data }) => {
  const compare = (names: string[], work: Work, log?: LogName): Case => ({
    tags: [...names, log ?? 'ml-1m'],
    async run() {
      const ratings = log ? columnsOf(logs[log](data).rows).columns : data.split('ml-1m').training;
      const threaded = await trainOnTwoThreads();
      const [one, two] = await bestOfRounds(work, [
        (options) => train(ratings, options),
        (options) => threaded(ratings, options),
      ]);
      const speedUp = atLeast(one.warm / two.warm, 1.6, times);
      const same = verdict(isDeepStrictEqual(one.output, two.output));
      return [
        [names.join(', '), log ?? '80% of ml-1m', duration(one.warm), duration(two.warm), ...speedUp, same],
      ];
    },
  });
  return [
    {
      title: 'Two threads against one',
      note: '`latentrec/threads` against the main entry: the best of up to three rounds, taken in turn.',
      columns: ['Work', 'Data', 'One thread', 'Two threads', ...checkColumns, 'Same bytes'],
      cases: [
        ...(Object.keys(logs) as LogName[]).map((log) => compare(['auto'], training({}), log)),
        ...trainings.map((options) => compare(Object.values(options).map(String), training(options))),
        compare(['recommendMany'], allLists),
      ],
    },
  ];
};
