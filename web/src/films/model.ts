import { signal } from '@preact/signals';
import { load, type Model } from 'latentrec';
import { fetchData } from '../files.js';
import { counted, duration } from '../format.js';
import { Task } from '../training/task.js';
import { Trainer } from '../training/trainer.js';
import { films, parseFilms } from './catalog.js';

export interface ActiveModel {
  model: Model;
  /** Where the model came from, as a phrase that follows its algorithm's name. */
  origin: string;
  /** The bytes it was loaded from, which identify the run that made it. */
  bytes: Uint8Array;
}

export const filmTrainer = new Trainer();
export const startup = new Task();

/** The model behind the visitor's list and the map. */
export const active = signal<ActiveModel>();
export const defaultModel = signal<Omit<ActiveModel, 'model'>>();

export async function activate({ bytes, origin }: Omit<ActiveModel, 'model'>): Promise<void> {
  active.value = { model: await load(bytes), origin, bytes };
}

export const trainDefaultModel = () =>
  startup.run(async () => {
    const [summary, catalog] = await Promise.all([
      filmTrainer.call(async (api) => api.read(await fetchData('ratings.csv'))),
      fetchData('films.csv').then(async (file) => parseFilms(await file.text())),
    ]);
    // Counting takes milliseconds, so even a slow device has a list to show while the real model trains.
    const counts = await filmTrainer.train({ settings: { algorithm: 'popular' } });
    const training = filmTrainer.train({ settings: { algorithm: 'auto' } });

    const timesRated = (id: string) => summary.items.get(id) ?? 0;
    catalog.sort((a, b) => timesRated(b.id) - timesRated(a.id));
    films.value = new Map(catalog.map((film) => [film.id, film]));

    const [trained] = await Promise.all([
      training,
      counts && activate({ bytes: counts.bytes, origin: 'until the model has trained' }),
    ]);
    if (!trained) return;
    const origin = `trained in this tab on ${counted(summary.rows, 'rating')} in ${duration(trained.milliseconds)}`;
    defaultModel.value = { bytes: trained.bytes, origin };
    await activate(defaultModel.value);
  });
