import { release, time } from '../measure/timing.js';
import { prepare, type Outcome, type Workload } from '../measure/workloads.js';

const nextTask = () => new Promise((resolve) => setTimeout(resolve));

/** Only one call is watched: calls made back to back would run together into one long task. */
async function watch(call: () => unknown) {
  await nextTask();
  const tasks: PerformanceEntry[] = [];
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
  observer.observe({ type: 'longtask' });
  const start = performance.now();
  release(await call());
  const first = performance.now() - start;
  await nextTask();
  tasks.push(...observer.takeRecords());
  observer.disconnect();
  return { first, longestTask: Math.max(0, ...tasks.map((task) => task.duration)) };
}

export async function run(workload: Workload): Promise<Outcome> {
  const call = await prepare(workload, (path) => fetch(`/${path}`));
  const cold = await watch(() => call(0));
  const { warm } = await time((index) => call(index + 1));
  return { ...cold, warm };
}
