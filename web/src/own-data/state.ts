import { signal } from '@preact/signals';
import { load, type Model } from 'latentrec';
import type { DateOrder, Field, ReadOptions } from 'latentrec/csv';
import { fetchData } from '../files.js';
import { modelSignal } from '../model-signal.js';
import { Draft } from '../training/draft.js';
import { Task } from '../training/task.js';
import { Trainer } from '../training/trainer.js';
import type { Summary } from '../training/types.js';

export const FIELDS: Field[] = ['user', 'item', 'rating', 'weight', 'time'];
const PASTED = 'Pasted text';

export const trainer = new Trainer();
export const draft = new Draft();
export const reading = new Task();
export const readingTitles = new Task();
export const training = new Task();

export const pasted = signal('');
export const columns = signal<Partial<Record<Field, string>>>({});
export const encoding = signal('utf-8');
export const dateOrder = signal<DateOrder | ''>('');

/** The last ratings file offered, read or refused, so that it can be read again with other options. */
export const offered = signal<File>();
export const dataset = signal<Summary & { name: string }>();
export const titles = signal<{ name: string; byId: Map<string, string> }>();
export const result = modelSignal<{ model: Model; source: string; milliseconds: number }>();
export const user = signal('');

function columnChoice(text: string): string | number | null {
  if (text === 'null') return null;
  return /^\d+$/.test(text) ? Number(text) : text;
}

async function takeRatings(file: File, options?: ReadOptions): Promise<void> {
  offered.value = file;
  dataset.value = { ...(await trainer.call((api) => api.read(file, options))), name: file.name };
}

async function takeTitles(file: File, encoding?: string): Promise<void> {
  titles.value = { name: file.name, byId: await trainer.call((api) => api.readTitles(file, encoding)) };
}

export function readRatingsFile(file: File): Promise<void> {
  const chosen = FIELDS.flatMap((field) => {
    const text = columns.value[field]?.trim();
    return text ? [[field, columnChoice(text)] as const] : [];
  });
  return reading.run(() =>
    takeRatings(file, {
      columns: Object.fromEntries(chosen),
      // Pasted text is stored as UTF-8 whatever the files are in.
      encoding: file.name === PASTED ? undefined : encoding.value,
      dateOrder: dateOrder.value || undefined,
    }),
  );
}

export const readPasted = (text: string) => readRatingsFile(new File([text], PASTED));

export const readTitlesFile = (file: File) => readingTitles.run(() => takeTitles(file, encoding.value));

export const readSample = () =>
  reading.run(async () => {
    await takeRatings(await fetchData('ratings.csv'));
    await takeTitles(await fetchData('films.csv'));
  });

export const trainOnDataset = (source: string) =>
  training.run(async () => {
    const trained = await trainer.train({ settings: draft.settings.value, users: true });
    if (!trained) return;
    const model = await load(trained.file);
    if (!user.value || !model.hasUser(user.value)) user.value = String(model.users[0]);
    result.value = { model, source, milliseconds: trained.milliseconds };
  });
