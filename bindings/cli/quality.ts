// The check that train reports, in words for someone who knows no metrics.
import type { EvaluateOptions, Model } from 'latentrec/threads';
import type { Say } from './command.js';
import { hasAllTimes, holdOut, type Comparison } from './measuring.js';
import { counted } from './terminal.js';
import type { Job } from './training.js';

/** A fifth of the rows is held out, but no more than this, so that the check stays quick. */
const MOST_HELD_OUT = 10_000;

const QUESTIONS = {
  next: 'Something that a person chose next was in their top 10',
  basket: 'Given the rest of what they chose, the missing item was in the top 10',
  rest: 'One of the hidden choices was in their top 10',
} satisfies Record<NonNullable<EvaluateOptions['task']>, string>;

type Task = keyof typeof QUESTIONS;

const percent = (share: number) => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;

function verdict({ model, bestSellers }: Comparison): string {
  const lead = model.hitRate - bestSellers.hitRate;
  const noise = 2 * Math.hypot(model.standardErrors.hitRate, bestSellers.standardErrors.hitRate);
  if (!(Math.abs(lead) > noise)) return `On ${counted(model.users, 'user')}, that is too close to call.`;
  return lead > 0 ? 'The model is better.' : 'The model is worse.';
}

/** Trains once more without the latest rows, and sees how often the model, as `saved`, finds them. */
export async function checkQuality(
  { log: { data }, fit }: Job,
  saved: (model: Model) => Promise<Model>,
  say: Say,
) {
  const isTimed = hasAllTimes(data);
  const holdout = Math.min(0.2, MOST_HELD_OUT / data.length);
  const { training, testing, compare } = await holdOut(data, { by: isTimed ? 'time' : 'random', holdout });
  const model = await saved(await fit(training, 'Checking'));
  const hidden = `${isTimed ? 'the latest' : 'a random'} ${counted(testing.length, 'row')}`;
  say('', `To check it, ${hidden} were hidden from a second model.`);
  const results: Partial<Record<Task, Comparison>> = {};
  for (const task of isTimed ? (['next', 'basket'] as const) : (['rest'] as const)) {
    // The hidden rows may have nobody to ask one of the questions of.
    const result = await compare(model, { task }).catch((error: Error) => error);
    if (result instanceof Error || result.model.lists === 0) {
      say(
        `  ${task === 'basket' ? 'Baskets' : 'Lists for returning users'} could not be judged from these rows.`,
      );
      continue;
    }
    results[task] = result;
    const [ours, theirs] = [result.model, result.bestSellers].map(({ hitRate }) => percent(hitRate));
    say(
      `  ${QUESTIONS[task]} ${ours} of the time.`,
      `    The best-sellers manage ${theirs}. ${verdict(result)}`,
    );
  }
  return { heldOut: testing.length, ...results };
}
