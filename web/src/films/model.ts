import { signal } from '@preact/signals';
import { load, type Model } from 'latentrec';
import { fetchData } from '../files.js';
import { counted, duration } from '../format.js';
import { modelSignal } from '../model-signal.js';
import type { Outcome } from '../training/refusal.js';
import { Task } from '../training/task.js';
import { Trainer } from '../training/trainer.js';
import type { Request } from '../training/types.js';
import { FILM_COLUMNS, films, filmsFrom } from './catalog.js';

export interface ModelSource {
  file: Blob;
  /** Where the model came from, as a phrase that follows its algorithm's name. */
  origin: string;
  /** The number of the run that made it, unless the page trained it at the start. */
  run?: number;
}

export interface ActiveModel extends ModelSource {
  model: Model;
}

export const filmTrainer = new Trainer();
export const startup = new Task();

/** The model behind the visitor's list and the map. */
export const active = modelSignal<ActiveModel>();
export const defaultModel = signal<ModelSource>();

/** Each film's genres, as training takes them. */
export const filmGenres = signal<Request['descriptions']>();

export async function activate(source: ModelSource): Promise<void> {
  active.value = { ...source, model: await load(source.file) };
}

function contentsOf<Contents>(outcome?: Outcome<Contents>): Contents {
  if (outcome && 'contents' in outcome) return outcome.contents;
  throw new Error(`The film data could not be read. ${outcome?.refusal.problem}`);
}

export const trainDefaultModel = () =>
  startup.run(async () => {
    const [summary, items] = await Promise.all([
      fetchData('ratings.csv')
        .then((file) => filmTrainer.readRatings(file))
        .then(contentsOf),
      fetchData('films.csv')
        .then((file) => filmTrainer.readItems(file, { columns: FILM_COLUMNS }))
        .then(contentsOf),
    ]);
    filmGenres.value = { itemAttributes: items.itemAttributes };
    // Counting takes milliseconds, so even a slow device has a list to show while the real model trains.
    const counts = await filmTrainer.train({ settings: { algorithm: 'popular' } });
    const training = filmTrainer.train({ settings: { algorithm: 'auto' }, descriptions: filmGenres.value });

    const timesRated = (id: string) => summary.items.get(id) ?? 0;
    const catalog = filmsFrom(items).sort((a, b) => timesRated(b.id) - timesRated(a.id));
    films.value = new Map(catalog.map((film) => [film.id, film]));

    const [trained] = await Promise.all([
      training,
      counts && activate({ file: counts.file, origin: 'until the model has trained' }),
    ]);
    if (!trained) return;
    const origin = `trained in this tab on ${counted(summary.rows, 'rating')} in ${duration(trained.milliseconds)}`;
    await activate({ file: trained.file, origin });
    defaultModel.value = { file: trained.file, origin };
  });
