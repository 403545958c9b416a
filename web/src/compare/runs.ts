import { signal } from '@preact/signals';
import { load, type Algorithm } from 'latentrec';
import { films, isFilm } from '../films/catalog.js';
import { filmTrainer } from '../films/model.js';
import { algorithmNames, Draft, takes } from '../training/draft.js';
import { Task } from '../training/task.js';
import type { Settings, Trained } from '../training/types.js';

export interface Run extends Partial<Trained> {
  number: number;
  settings: Settings;
  bytes: Uint8Array;
  options: Trained['options'];
  /** The name of the file, for a model that was loaded and not trained here. */
  file?: string;
}

export const YARDSTICKS: Algorithm[] = ['baseline', 'popular'];
const VALIDATION = 0.1;

export const draft = new Draft();
export const validating = signal(true);
export const usingGenres = signal(false);

export const runs = signal<Run[]>([]);
export const selected = signal<Run>();
export const training = new Task();
export const loading = new Task();

function addRun(run: Omit<Run, 'number'>): void {
  selected.value = { ...run, number: runs.value.length + 1 };
  runs.value = [...runs.value, selected.value];
}

/** Adds what the form's check boxes ask for, where the algorithm can use it. */
function withExtras(settings: Settings): Settings {
  const extended = { ...settings };
  if (validating.value && takes(settings.algorithm, 'factors')) extended.validation = VALIDATION;
  if (usingGenres.value && takes(settings.algorithm, 'itemAttributes')) {
    extended.itemAttributes = Object.fromEntries([...films.value].map(([id, { genres }]) => [id, genres]));
  }
  return extended;
}

/** Trains and measures each in turn. Cancelling one drops the rest and keeps the runs that have finished. */
const runEach = (queue: () => Settings[]) =>
  training.run(async () => {
    for (const settings of queue().map(withExtras)) {
      const trained = await filmTrainer.train({ settings, measure: true });
      if (!trained) return;
      addRun({ ...trained, settings });
    }
  });

/** The defaults of those of `names` that have no such run yet. Training is seeded, so a repeat adds nothing. */
function untried(names: Algorithm[]): Settings[] {
  const tried = new Set(runs.value.filter((run) => !run.file).map((run) => JSON.stringify(run.settings)));
  return names
    .map((algorithm) => ({ algorithm }))
    .filter((each) => !tried.has(JSON.stringify(withExtras(each))));
}

export const runDraft = () => runEach(() => [draft.settings.value]);
export const runYardsticks = () => runEach(() => untried(YARDSTICKS));
export const runAll = () => runEach(() => untried(algorithmNames));
export const allHaveRun = () => untried(algorithmNames).length === 0;

export const loadRun = (file: File) =>
  loading.run(async () => {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const model = await load(bytes);
    const { algorithm, options } = model;
    const knowsFilms = model.items.some(isFilm);
    model.dispose();
    if (!knowsFilms) throw new Error(`${file.name} is a model of other items: it has none of these films.`);
    addRun({ bytes, options, file: file.name, settings: { algorithm } });
  });
