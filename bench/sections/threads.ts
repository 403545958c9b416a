import { isDeepStrictEqual } from 'node:util';
import { train } from 'latentrec';
import { atLeast, checkColumns, duration, times, verdict } from '../cells.js';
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

export const threads: Section = ({ data }) => {
  const compare = (names: string[], work: Work): Case => ({
    tags: [...names, 'ml-1m'],
    async run() {
      const ratings = data.split('ml-1m').training;
      const threaded = await trainOnTwoThreads();
      const one = await work((options) => train(ratings, options));
      const two = await work((options) => threaded(ratings, options));
      const speedUp = atLeast(one.warm / two.warm, 1.6, times);
      const same = verdict(isDeepStrictEqual(one.output, two.output));
      return [[names.join(', '), duration(one.warm), duration(two.warm), ...speedUp, same]];
    },
  });
  return [
    {
      title: 'Two threads against one',
      note: '`latentrec/threads` against the main entry, on 80% of ml-1m.',
      columns: ['Work', 'One thread', 'Two threads', ...checkColumns, 'Same bytes'],
      cases: [
        ...trainings.map((options) => compare(Object.values(options).map(String), training(options))),
        compare(['recommendMany'], allLists),
      ],
    },
  ];
};
