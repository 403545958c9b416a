import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { time } from '../measure/timing.js';
import type { Outcome, Workload } from '../measure/workloads.js';
import { inPackage } from '../paths.js';
import { runForJson } from './child.js';

/** A fresh process makes the first call cold and the peak memory this workload's own. */
export const runInNode = (workload: Workload) =>
  runForJson<Outcome & { peakBytes: number }>(process.execPath, [
    inPackage('bench/build/process.entry.js'),
    JSON.stringify(workload),
  ]);

export const timeStartup = () =>
  runForJson<number>(process.execPath, [inPackage('bench/build/startup.entry.js')]);

/** The `latentrec` command, from start to exit. */
export async function runCommand(...given: string[]): Promise<Outcome> {
  const { bin } = JSON.parse(readFileSync(inPackage('package.json'), 'utf8')) as {
    bin: { latentrec: string };
  };
  const { result, ...timing } = await time(() =>
    spawnSync(
      process.execPath,
      ['--import', './bench/build/peak.entry.js', inPackage(bin.latentrec), ...given],
      {
        encoding: 'utf8',
        cwd: inPackage(''),
      },
    ),
  );
  if (result.status !== 0) throw new Error(result.stderr);
  return { ...timing, peakBytes: Number(result.stdout.trim().split('\n').at(-1)) };
}
