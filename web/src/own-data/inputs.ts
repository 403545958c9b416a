import { computed, signal } from '@preact/signals';
import { fetchData } from '../files.js';
import { Task } from '../training/task.js';
import { Trainer } from '../training/trainer.js';
import { Slot, type Offer } from './slot.js';

export const trainer = new Trainer();
export const reading = new Task();

export const ratings = new Slot((file, options) => {
  // A model in training would be of the ratings that are being replaced.
  trainer.cancel();
  return trainer.readRatings(file, options);
});
export const catalogue = new Slot((file, options) => trainer.readItems(file, options));

/** The ratings file that each catalogue came with, or was added to. Other ratings may use its ids for other items. */
const partners = signal<ReadonlyMap<File, File | undefined>>(new Map());

/** The catalogue, if it is that of the present ratings. */
export const items = computed(() => {
  const [accepted, ratingsFile] = [catalogue.accepted.value, ratings.accepted.value?.file];
  return accepted && partners.value.get(accepted.file) === ratingsFile ? accepted.contents : undefined;
});

export function pair(catalogueFile: File, ratingsFile = ratings.accepted.value?.file): void {
  partners.value = new Map(partners.value).set(catalogueFile, ratingsFile);
}

// A catalogue that came before any ratings belongs to the first.
ratings.accepted.subscribe(() => {
  for (const [file, partner] of partners.peek()) if (!partner) pair(file);
});

function takeCatalogue(offer: Offer, ratingsFile?: File) {
  if (!partners.value.has(offer.file)) pair(offer.file, ratingsFile);
  return catalogue.read(offer);
}

/** Of two files, the ratings are the one that reads as such or, if neither does yet, the larger. */
async function takeBoth(files: File[]): Promise<void> {
  const [larger, smaller] = files.toSorted((a, b) => b.size - a.size);
  const first = await ratings.read({ file: larger });
  const refusal = ratings.refused.value;
  const second = first === 'refused' && (await ratings.read({ file: smaller }));
  if (first === 'cancelled' || second === 'cancelled') return;
  if (second === 'refused') ratings.refused.value = refusal;
  await (second === 'accepted'
    ? takeCatalogue({ file: larger }, smaller)
    : takeCatalogue({ file: smaller }, larger));
}

export const readRatings = (offer: Offer) => reading.run(() => ratings.read(offer));
export const readCatalogue = (offer: Offer) => reading.run(() => takeCatalogue(offer));

/** Reads what was dropped or chosen. `readOne` takes a file that came alone. */
export function readFiles(files: File[], readOne: (offer: Offer) => Promise<void>): Promise<void> {
  if (files.length === 1) return readOne({ file: files[0] });
  return reading.run(async () => {
    if (files.length !== 2)
      throw new Error(`That is ${files.length} files. Give one of ratings, with at most one catalogue.`);
    await takeBoth(files);
  });
}

/** Pasted text is meant as ratings, so its empty options spare it the doubts about a file in the wrong place. */
export const readPasted = (text: string) =>
  readRatings({ file: new File([text], 'Pasted text'), options: {} });

export const readSample = () =>
  reading.run(async () => takeBoth(await Promise.all([fetchData('ratings.csv'), fetchData('films.csv')])));
