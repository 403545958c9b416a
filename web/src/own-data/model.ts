import { signal } from '@preact/signals';
import { load, type Model } from 'latentrec';
import { modelSignal } from '../model-signal.js';
import { Draft } from '../training/draft.js';
import { Task } from '../training/task.js';
import { items, ratings, trainer } from './inputs.js';

export interface Result {
  model: Model;
  /** The name of the ratings file. */
  source: string;
  milliseconds: number;
}

export const draft = new Draft();
export const training = new Task();
export const usingCatalogue = signal(true);

export const result = modelSignal<Result>();
export const user = signal('');

// A model goes with the ratings that it learned from, or its lists would take the next catalogue's titles.
ratings.accepted.subscribe(() => {
  result.value = undefined;
  training.error.value = '';
});

export const trainModel = () =>
  training.run(async () => {
    const source = ratings.accepted.value?.file.name ?? '';
    const { itemAttributes, itemText } = (usingCatalogue.value && items.value) || {};
    const descriptions = { itemAttributes, itemText };
    const trained = await trainer.train({ settings: draft.settings.value, descriptions, users: true });
    if (!trained) return;
    const model = await load(trained.file);
    if (!user.value || !model.hasUser(user.value)) user.value = String(model.users[0]);
    result.value = { model, source, milliseconds: trained.milliseconds };
  });
