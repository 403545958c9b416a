import { algorithms } from 'latentrec';
import { duration, size, verdict, whole } from '../cells.js';
import type { Shape } from '../data/generate.js';
import { runInChromium } from '../hosts/chromium.js';
import { runInNode } from '../hosts/node.js';
import { calls, type Outcome, type Workload } from '../measure/workloads.js';
import type { Case } from '../report.js';
import type { Section } from './section.js';

type Work = Pick<Workload, 'call' | 'options'>;

const shapes = {
  '1k': { ratings: 1e3 },
  '100k': { ratings: 1e5 },
  '1m': { ratings: 1e6 },
  '10m': { ratings: 1e7 },
  catalogue: { ratings: 1e6, items: 100_000 },
} satisfies Record<string, Shape>;
type ShapeName = keyof typeof shapes;

const trainings: Work[] = [
  ...(Object.keys(algorithms) as (keyof typeof algorithms)[]).map((algorithm) => ({ algorithm })),
  { algorithm: 'biased-mf', solver: 'als' } as const,
  { algorithm: 'svd', fill: 'zero' } as const,
].map((options) => ({ call: 'train', options }));

const functions = (Object.keys(calls) as Work['call'][])
  .filter((call) => call !== 'train')
  .map((call): Work => ({ call }));

/** One past a multiple of the vector width is the most padding; that multiple is there to compare with. */
const oddFactors = trainings
  .filter(({ options }) => 'factors' in algorithms[options?.algorithm ?? 'auto'].options)
  .flatMap(({ call, options }) =>
    [7, 32, 33].map((factors) => ({ call, options: { ...options, factors } }) as Work),
  );

function longestTask({ call, ratings }: Workload, { longestTask: ms }: Outcome) {
  if (ms === undefined) return [];
  const hasGoal = ratings === 1e6 && (call === 'train' || call === 'train-rows');
  return [ms === 0 ? '< 50 ms' : duration(ms), hasGoal ? verdict(ms <= 50) : ''];
}

function casesOf(works: Work[], shapeNames: ShapeName[], group: string): Case[] {
  const onHosts = (work: Work, shapeName: ShapeName) => {
    const workload: Workload = { ...work, ...shapes[shapeName] };
    const names = [work.call, ...Object.values(work.options ?? {}).map(String)];
    const rows = whole(workload.ratings) + (workload.items ? ` of ${whole(workload.items)} items` : '');
    return ['node', 'chromium'].map((host) => ({
      tags: [group, ...names, shapeName, host],
      async run() {
        const outcome = host === 'node' ? runInNode(workload) : await runInChromium(workload);
        const where = 'version' in outcome ? `Chromium ${parseInt(outcome.version)}` : 'Node';
        const peak = outcome.peakBytes ? size(outcome.peakBytes) : '';
        const cells = [names.join(', '), rows, where, duration(outcome.first), duration(outcome.warm), peak];
        return [[...cells, ...longestTask(workload, outcome)]];
      },
    }));
  };
  return works.flatMap((work) => shapeNames.flatMap((shapeName) => onHosts(work, shapeName)));
}

export const wide: Section = ({ large }) => {
  const sizes = (Object.keys(shapes) as ShapeName[]).filter((name) => large || name !== '10m');
  const columns = ['Call', 'Ratings', 'Host', 'First', 'Warm', 'Peak memory', 'Longest task', 'Goal: 50 ms'];
  const note =
    'Generated ratings, and a fresh process for each row. Peak memory includes the host, the input and the set-up.';
  return [
    { title: 'Training, from columns', note, columns, cases: casesOf(trainings, sizes, 'training') },
    { title: 'Training, by factor count', note, columns, cases: casesOf(oddFactors, ['100k'], 'odd') },
    { title: 'Every other call', note, columns, cases: casesOf(functions, sizes, 'functions') },
  ];
};
