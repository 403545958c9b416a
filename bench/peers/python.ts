import { spawnSync } from 'node:child_process';
import type { Ratings, Split } from '../data/ratings.js';
import { runForJson } from '../hosts/child.js';
import { sampling } from '../measure/timing.js';
import { inPackage } from '../paths.js';
import { Missing } from '../report.js';
import type { Answer, Job } from './run.js';

const plain = ({ user, item, rating }: Ratings) => ({
  user: [...user],
  item: [...item],
  rating: [...(rating ?? [])],
});

/** Inherited OpenBLAS settings can pin it to an older processor's kernels, which would slow the peers. */
function environment(threads: number) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('OPENBLAS_'));
  const counts = ['OMP', 'OPENBLAS', 'MKL'].map(
    (library) => [`${library}_NUM_THREADS`, String(threads)] as const,
  );
  return Object.fromEntries([...inherited, ...counts]);
}

export function runPython(
  { threads = 1, ...job }: Job,
  { training, testing }: Pick<Split, 'training'> & Partial<Split>,
  tasks?: object[],
): Answer {
  const python = process.env.LATENTREC_PYTHON ?? 'python3';
  if (spawnSync(python, ['--version']).error) throw new Missing(`${python} (set LATENTREC_PYTHON)`);
  const input = JSON.stringify({
    ...job,
    threads,
    sampling,
    training: plain(training),
    testing: testing ? plain(testing) : { user: [], item: [] },
    tasks,
  });
  const answer = runForJson<Answer | { missing: string }>(
    python,
    [inPackage('bench/peers/main.py'), job.peer],
    {
      input,
      env: environment(threads),
    },
  );
  if ('missing' in answer) throw new Missing(answer.missing);
  return answer;
}
