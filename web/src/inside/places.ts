import { signal } from '@preact/signals';
import type { Id, Model } from 'latentrec';
import { films } from '../films/catalog.js';
import { filmTrainer, type ActiveModel } from '../films/model.js';
import { Task } from '../training/task.js';
import type { Point } from './layout.js';

const MAPPED = 300;
const ANCHORS = 4;

export interface Plane {
  model: Model;
  points: Map<string, Point>;
}

export const plane = signal<Plane>();
export const mapping = new Task();

export const layOutFilms = ({ model, bytes }: ActiveModel) =>
  mapping.run(async () => {
    if (plane.value?.model === model) return;
    const ids = [...films.value.keys()].filter((id) => model.hasItem(id)).slice(0, MAPPED);
    plane.value = { model, points: await filmTrainer.call((api) => api.layOutItems(bytes, ids)) };
  });

/** A place among the first few of `ranked`, nearest to the first. The middle of the map if there are none. */
function among({ points }: Plane, ranked: { item: Id }[]): Point {
  const anchors = ranked.slice(0, ANCHORS).flatMap(({ item }) => points.get(String(item)) ?? []);
  return anchors.reduceRight(
    (place, { x, y }) => ({ x: (place.x + x) / 2, y: (place.y + y) / 2 }),
    anchors.at(-1) ?? { x: 0, y: 0 },
  );
}

/** A film that is not on the map goes among those most like it. */
export const placeOfFilm = (plane: Plane, id: string) =>
  plane.points.get(id) ?? among(plane, plane.model.similarItems(id, { only: plane.points.keys() }));

/** The visitor goes among the films that the model scores highest for them. */
export function placeOfVisitor(plane: Plane, history: { item: string; rating: number }[]): Point {
  const options = { only: plane.points.keys(), includeSeen: true };
  return among(plane, history.length > 0 ? plane.model.recommend(history, options) : []);
}
