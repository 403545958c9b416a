/** A long job that pauses, with a bare `yield`, after every millisecond or so of work. */
export type Work<Result> = Generator<void, Result, void>;

/** How many rows a loop in JavaScript handles between pauses. */
export const ROWS_PER_PAUSE = 8192;

/** Short enough to leave most of a 60 Hz frame to the page. */
const SLICE_MILLISECONDS = 8;

/** A deployed Cloudflare Worker's clock stands still until the event loop turns, so there a slice is counted in steps. */
const SLICE_STEPS = 32;

/** Lets the event loop turn. Timers will not do: browsers clamp them, to a second in a background tab. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    // Node drains a message port before it runs any timer, so there the port would starve them.
    const { setImmediate } = globalThis as { setImmediate?: (callback: () => void) => unknown };
    if (setImmediate) return void setImmediate(resolve);
    // Cloudflare's ports starve timers too, and on older compatibility dates it has none.
    if (typeof MessageChannel === 'undefined' || globalThis.navigator?.userAgent === 'Cloudflare-Workers')
      return void setTimeout(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** Runs `work` to its end without a break. */
export function finish<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

let paused = 0;

/** Whether any work is waiting for its next slice. */
export const isAnyWorkPaused = () => paused > 0;

/** Runs `work` in slices. An abort is thrown into it, so its `finally` blocks clean up. */
export async function inSlices<Result>(work: Work<Result>, signal?: AbortSignal): Promise<Result> {
  for (;;) {
    const start = performance.now();
    for (let now = start, steps = 1; now < start + SLICE_MILLISECONDS; now = performance.now(), steps++) {
      const step = signal?.aborted ? work.throw(signal.reason) : work.next();
      if (step.done) return step.value;
      if (steps >= SLICE_STEPS && now === start) break;
    }
    paused++;
    await nextTask();
    paused--;
  }
}

/** Calls `visit` on consecutive ranges that cover 0 to `length`, and pauses between them. */
export function* inRanges(length: number, visit: (start: number, end: number) => void): Work<void> {
  for (let start = 0; start < length; start += ROWS_PER_PAUSE) {
    visit(start, Math.min(start + ROWS_PER_PAUSE, length));
    yield;
  }
}
