import { writeFileSync } from 'node:fs';
import { algorithms, train } from 'latentrec';
import { duration, size, verdict } from '../cells.js';
import { generate, type Shape } from '../data/generate.js';
import { runInChromium } from '../hosts/chromium.js';
import { runCommand, runInNode } from '../hosts/node.js';
import type { Options } from '../measure/library.js';
import { csvOf, onData, onModel, type Outcome, type Workload } from '../measure/workloads.js';
import { memo } from '../memo.js';
import { inPackage } from '../paths.js';
import type { Case, Table } from '../report.js';
import type { Section } from './section.js';

type Work = Pick<Workload, 'call' | 'options' | 'kind' | 'events'>;

const shapes = {
  '1k': { rows: 1e3 },
  '100k': { rows: 1e5 },
  '1m': { rows: 1e6 },
  '10m': { rows: 1e7 },
  catalogue: { rows: 1e6, items: 200_000 },
  'heavy-user': { rows: 1e6, heaviest: 50_000 },
} satisfies Record<string, Shape>;
type ShapeName = keyof typeof shapes;

const names = Object.keys(algorithms) as (keyof typeof algorithms)[];
const training = (options: object, kind: Shape['kind'] = 'ratings'): Work => ({
  call: 'train',
  options,
  kind,
});

const trainings = [
  ...['auto', 'item-knn'].map((algorithm) => training({ algorithm }, 'clicks')),
  ...names.map((algorithm) =>
    training({ algorithm }, algorithm === 'time-svd++' ? 'timed-ratings' : 'ratings'),
  ),
  ...['auto', 'fm'].map((algorithm) => training({ algorithm }, 'timed-ratings')),
  training({ algorithm: 'bayesian-mf', covariance: 'full' }),
  training({ algorithm: 'biased-mf', solver: 'als' }),
  training({ algorithm: 'svd', fill: 'zero' }),
];

/** One past a multiple of the vector width is the most padding; that multiple is there to compare with. */
const oddFactors = names
  .filter((algorithm) => 'factors' in algorithms[algorithm].options)
  .flatMap((algorithm) => [7, 32, 33].map((factors) => training({ algorithm, factors })));

const functions = (Object.keys({ ...onData, ...onModel }) as Work['call'][])
  .filter((call) => call !== 'train')
  .map((call): Work => ({ call, kind: /^(predict|crossValidate|tune)/.test(call) ? 'ratings' : 'clicks' }));

const histories = functions
  .filter(({ call }) => /^(recommend-|predict-visitor|explain|update-newcomer)/.test(call))
  .flatMap((work) => [1, 5000].map((events) => ({ ...work, events })));

const otherModels = (['slope-one', 'item-knn', 'fm'] as const).flatMap((algorithm) =>
  (
    ['recommend-visitor', 'predictMany', 'similarItems', 'explain', 'update-newcomer', 'publish'] as const
  ).map((call): Work => ({ call, options: { algorithm }, kind: 'ratings' })),
);

let written = 0;
/** Writes a file beside the bundles, and returns its path in the package. */
function write(extension: string, contents: string | Uint8Array) {
  const path = `bench/build/wide-${written++}.${extension}`;
  writeFileSync(inPackage(path), contents);
  return path;
}

const modelFile = memo(async (shape: Shape, options?: Options) => {
  using model = await train(generate(shape), options);
  return write('bin', model.save({ users: true }));
});

function cellsOf({ first, warm, peakBytes, longestTask: ms }: Outcome, hasGoal = false) {
  const longest =
    ms === undefined ? [] : [ms === 0 ? '< 50 ms' : duration(ms), hasGoal ? verdict(ms <= 50) : ''];
  return [duration(first), duration(warm), peakBytes ? size(peakBytes) : '', ...longest];
}

function casesOf({ call, options, kind, events }: Work, shapeName: ShapeName, group: string): Case[] {
  const shape: Shape = { ...shapes[shapeName], kind };
  if (shape.heaviest && kind !== 'clicks') return [];
  const label = [call, ...Object.values(options ?? {}).map(String), ...(events ? [`history-${events}`] : [])];
  return Object.entries({ node: runInNode, chromium: runInChromium }).map(([host, runIn]) => ({
    tags: [group, ...label, String(kind), shapeName, host],
    async run() {
      const file = call in onModel ? await modelFile(shape, options) : undefined;
      const outcome = await runIn({ ...shape, call, options, events, file });
      const hasGoal = shape.rows === 1e6 && (call === 'train' || call === 'train-rows');
      return [[label.join(', '), `${shapeName}, ${kind}`, host, ...cellsOf(outcome, hasGoal)]];
    },
  }));
}

const command = (shapeName: ShapeName): Case => ({
  tags: ['command', shapeName, 'node'],
  async run() {
    const [log, model] = [
      write('csv', csvOf(generate({ ...shapes[shapeName], kind: 'clicks' }))),
      write('bin', ''),
    ];
    const outcomes = {
      train: await runCommand('train', log, '--out', model),
      recommend: await runCommand('recommend', model, '0'),
    };
    return Object.entries(outcomes).map(([name, outcome]) => [
      name,
      `${shapeName}, clicks`,
      'node',
      ...cellsOf(outcome),
    ]);
  },
});

export const wide: Section = ({ large }) => {
  const sizes = (Object.keys(shapes) as ShapeName[]).filter((name) => large || name !== '10m');
  const table = (title: string, cases: Case[]): Table => ({
    title,
    note:
      'Generated data, and a fresh process for each row. `catalogue` is a million rows with 200,000 items, and ' +
      '`heavy-user` a million of which one user has 50,000. Peak memory includes the host, the input and the set-up.',
    columns: ['Call', 'Data', 'Host', 'First', 'Warm', 'Peak memory', 'Longest task', 'Goal: 50 ms'],
    cases,
  });
  const grid = (group: string, works: Work[], shapeNames: ShapeName[]) =>
    works.flatMap((work) => shapeNames.flatMap((shapeName) => casesOf(work, shapeName, group)));
  return [
    table('Training, from columns', grid('training', trainings, sizes)),
    table('Training, by factor count', grid('odd', oddFactors, ['100k'])),
    table('Every other call', grid('functions', functions, sizes)),
    table('Histories of 1 and 5,000 events', grid('histories', histories, ['1m'])),
    table('Calls on other algorithms', grid('models', otherModels, ['1m', 'catalogue'])),
    table('The command, from start to exit', sizes.map(command)),
  ];
};
