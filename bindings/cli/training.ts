// What train and evaluate share: from the command line to a way of training.
import type { Items } from 'latentrec/csv';
import {
  algorithms,
  train,
  type AlgorithmSpec,
  type Algorithm,
  type Data,
  type Model,
  type TrainOptions,
} from 'latentrec/threads';
import type { Say } from './command.js';
import { UsageError, type Arguments } from './flags.js';
import { algorithmFlags, CATALOGUE_FLAGS, LOG_FLAGS, TRAINING_FLAGS } from './options.js';
import { cataloguePath, idsIn, readCatalogue, readLog, type Log } from './reading.js';
import { counted, progressOf } from './terminal.js';

export const INPUT_FLAGS = {
  'Reading the log': LOG_FLAGS,
  'Reading a catalogue': CATALOGUE_FLAGS,
  Training: TRAINING_FLAGS,
};

export interface Job {
  log: Log;
  catalogue?: Items;
  /** Trains on `data` as the flags say, under a progress bar with `label`. */
  fit: (data: Data, label: string) => Promise<Model>;
}

/** A catalogue whose ids are not the log's would add items and describe none that were chosen. */
function checkMatch({ data }: Log, catalogue: Items, say: Say): void {
  const described = idsIn(catalogue);
  const chosen = new Set<string>();
  for (const { item } of data) chosen.add(item);
  const matched = [...chosen].filter((item) => described.has(item)).length;
  if (matched === 0) {
    const [[inLog], [inCatalogue]] = [chosen, described];
    throw new Error(
      `The catalogue has none of the log's items: its ids are like "${inCatalogue}", and the log's like "${inLog}". Set --id-column.`,
    );
  }
  say(`  It has ${matched.toLocaleString('en-US')} of the log's ${counted(chosen.size, 'item')}.`);
}

export async function readJob(args: Arguments, say: Say): Promise<Job> {
  if (args.positionals[0] === '-' && cataloguePath(args) === '-')
    throw new UsageError('Only one of the log and the catalogue can be standard input.');
  const log = await readLog(args, say);
  const catalogue = await readCatalogue(args, say);
  if (catalogue) checkMatch(log, catalogue, say);
  const common = args.options<{ algorithm: Algorithm }>(TRAINING_FLAGS);
  const spec: AlgorithmSpec = algorithms[common.algorithm ?? 'auto'];
  const descriptions = (['itemText', 'itemAttributes'] as const)
    .filter((option) => option in spec.options && catalogue?.[option].size)
    .map((option) => [option, catalogue![option]] as const);
  const options = {
    ...common,
    ...args.options(algorithmFlags(spec)),
    ...Object.fromEntries(descriptions),
  } as TrainOptions;
  return { log, catalogue, fit: (data, label) => train(data, { ...options, onProgress: progressOf(label) }) };
}
