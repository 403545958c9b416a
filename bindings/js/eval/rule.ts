// Measures a rule of the user's own, on the same questions as a model.

import { IdTable } from '../data/ids.js';
import type { Interactions } from '../data/interactions.js';
import type { Module } from '../engine/engine.js';
import { invalid, isIterable, isRecord, located } from '../errors.js';
import type { EngineModel } from '../model/engine-model.js';
import type { HistoryEntry, Id, Metrics, Recommender } from '../types.js';
import type { Work } from '../work.js';
import { toMetrics, translateTesting, type Evaluating } from './measure.js';

function toHistory(
  { item, rating, weight, time }: ReturnType<Module['questionHistory']>,
  ids: Id[],
): HistoryEntry[] {
  return Array.from(item, (index, at) => {
    const entry: HistoryEntry = { item: ids[index] };
    if (!Number.isNaN(rating[at] ?? NaN)) entry.rating = rating[at];
    if ((weight[at] ?? 1) !== 1) entry.weight = weight[at];
    if (!Number.isNaN(time[at] ?? NaN)) entry.time = new Date(time[at]);
    return entry;
  });
}

/** The indices of the first `k` distinct items of a rule's list. */
function readAnswer(answer: unknown, items: IdTable, k: number): Set<number> {
  if (!isIterable(answer))
    throw invalid('its result', answer, 'a list of ids, or of objects such as { item }');
  const indices = new Set<number>();
  for (const entry of answer) {
    if (indices.add(items.add(isRecord(entry) ? entry.item : entry)).size === k) break;
  }
  return indices;
}

/** `holder` is any model of the training data: it knows each user's history. */
export function* measureRule(
  rule: Recommender,
  holder: EngineModel,
  testing: Interactions,
  evaluating: Evaluating,
): Work<Metrics> {
  const { engine } = holder;
  const { batch, newItems, items: itemCount } = yield* translateTesting(holder, testing, evaluating);
  const items = yield* IdTable.of('item', [...holder.labels.items.ids, ...newItems]);
  const job = holder.call((module, handle) =>
    module.startQuestions(handle, batch, { ...evaluating.questions, items: itemCount }),
  );
  try {
    yield* engine.advance(job);
    const [sizes, indices]: number[][] = [[], []];

    for (
      let question = 0, count = engine.call((module) => module.questionCount(job));
      question < count;
      question++
    ) {
      const history = toHistory(
        engine.call((module) => module.questionHistory(job, question)),
        items.ids,
      );
      const time = engine.call((module) => module.questionTime(job, question));
      const options = Number.isNaN(time)
        ? evaluating.listOptions
        : { ...evaluating.listOptions, time: new Date(time) };
      const answer: unknown = rule.recommend(history, { ...options, count: evaluating.k });
      try {
        const listed = readAnswer(answer, items, evaluating.k);
        sizes.push(listed.size);
        for (const index of listed) indices.push(index);
      } catch (error) {
        throw located("The rule's recommend", error);
      }
      yield;
    }
    return toMetrics(engine.call((module) => module.judgeAnswers(job, { sizes, indices }, evaluating.k)));
  } finally {
    job.delete();
  }
}
