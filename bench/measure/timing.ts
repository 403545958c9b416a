/** The peers are timed by the same rule: the best of a few samples, each long enough for the clock to resolve. */
export const sampling = { samples: 5, shortestMs: 30, budgetMs: 2000 };

/** Warming up is lost in a call this long, so it is made only once. */
const LONG_MS = 8000;

export interface Timing {
  first: number;
  warm: number;
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const release = (result: unknown) => (result as Partial<Disposable> | undefined)?.[Symbol.dispose]?.();

/** Milliseconds per call. `call` is given its number. The caller owns the last result; the rest are disposed. */
export async function time<Result>(call: (index: number) => Result | Promise<Result>) {
  let result!: Result;
  let index = 0;
  const sample = async (shortestMs: number) => {
    const [start, from] = [performance.now(), index];
    do {
      release(result);
      result = await call(index++);
    } while (performance.now() - start < shortestMs);
    return (performance.now() - start) / (index - from);
  };

  const first = await sample(0);
  if (first > LONG_MS) return { first, warm: first, result };
  const deadline = performance.now() + sampling.budgetMs;
  const samples = [];
  do samples.push(await sample(sampling.shortestMs));
  while (samples.length < sampling.samples && performance.now() < deadline);
  return { first, warm: Math.min(...samples), result };
}
