import { computed, signal } from '@preact/signals';
import { load, type Algorithm, type Model } from 'latentrec';
import { films } from '../films/catalog.js';
import { activate, active, defaultModel, filmGenres, filmTrainer } from '../films/model.js';
import { inFile } from '../format.js';
import { algorithmNames, takes, YARDSTICKS } from '../training/algorithms.js';
import { Draft } from '../training/draft.js';
import { Task } from '../training/task.js';
import type { Settings } from '../training/types.js';
import { changeRuns, runs, type Recipe, type Run } from './kept-runs.js';

const VALIDATION = 0.1;
/** A model of the film ratings knows at least this many of the most rated films. */
const SURELY_KNOWN = 100;

export const draft = new Draft();
export const validating = signal(true);
export const usingGenres = signal(false);

export const training = new Task();
export const loading = new Task();

export const selectedNumber = signal(0);
export const selected = computed(
  () => runs.value.find(({ number }) => number === selectedNumber.value) ?? runs.value.at(-1),
);

export const fileNameOf = ({ number, settings }: Run) => `films-run-${number}-${settings.algorithm}.bin`;

async function addRun(run: Omit<Run, 'number'>): Promise<void> {
  await changeRuns((earlier) => [...earlier, { ...run, number: earlier.length + 1 }]);
  selectedNumber.value = runs.value.length;
}

/** Adds what the form's check boxes ask for, where the algorithm can use it. */
function recipeOf(settings: Settings): Recipe {
  const validates = validating.value && takes(settings.algorithm, 'factors');
  return {
    settings: validates ? { ...settings, validation: VALIDATION } : settings,
    usesGenres: usingGenres.value && takes(settings.algorithm, 'itemAttributes'),
  };
}

const keyOf = ({ settings, usesGenres }: Recipe) => JSON.stringify([settings, usesGenres]);
const runWith = (recipe: Recipe) => runs.value.find((run) => !run.loadedFrom && keyOf(run) === keyOf(recipe));

const defaultsOf = (names: Algorithm[]) => names.map((algorithm) => recipeOf({ algorithm }));

/**
 * Trains and measures each that has no run yet: training is seeded, so a repeat would add nothing.
 * Cancelling one drops the rest and keeps the runs that have finished.
 */
async function runEach(queue: Recipe[]): Promise<void> {
  for (const recipe of queue) {
    if (runWith(recipe)) continue;
    const descriptions = recipe.usesGenres ? filmGenres.value : undefined;
    const trained = await filmTrainer.train({ settings: recipe.settings, descriptions, measure: true });
    if (!trained) return;
    await addRun({ ...trained, ...recipe });
  }
}

export const runDraft = () =>
  training.run(async () => {
    const recipe = recipeOf(draft.settings.value);
    await runEach([recipe]);
    selectedNumber.value = runWith(recipe)?.number ?? selectedNumber.value;
  });

export const runAll = () => training.run(() => runEach(defaultsOf(algorithmNames)));
export const allHaveRun = () => defaultsOf(algorithmNames).every(runWith);

/** Brings back the runs of earlier visits, and makes sure that those to beat are among them. */
export const restoreRuns = () =>
  training.run(async () => {
    await changeRuns((kept) => kept);
    await runEach(defaultsOf(YARDSTICKS));
  });

export const clearRuns = () =>
  training.run(async () => {
    if (active.value?.run && defaultModel.value) await activate(defaultModel.value);
    await changeRuns(() => []);
    await runEach(defaultsOf(YARDSTICKS));
  });

/** Other data often numbers its items too, so having some of the films' ids proves nothing. */
function isOfFilms(model: Model): boolean {
  const mostRated = [...films.value.keys()].slice(0, SURELY_KNOWN);
  return mostRated.every((id) => model.hasItem(id)) && model.items.every((id) => films.value.has(String(id)));
}

export const loadRun = (chosen: File) =>
  loading.run(async () => {
    // A copy, since the chosen file may later change or go.
    const file = new Blob([await chosen.arrayBuffer()]);
    const model = await load(file).catch((error) => Promise.reject(inFile(chosen, error)));
    const { algorithm, options } = model;
    const knowsFilms = isOfFilms(model);
    model.dispose();
    if (!knowsFilms) throw new Error(`${chosen.name} is a model of other items than this page’s films.`);
    await addRun({ file, options, loadedFrom: chosen.name, settings: { algorithm } });
  });
