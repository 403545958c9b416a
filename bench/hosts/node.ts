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
