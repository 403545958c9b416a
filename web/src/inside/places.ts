import { signal } from '@preact/signals';
import type { Model } from 'latentrec';
import { films } from '../films/catalog.js';
import { filmTrainer, type ActiveModel } from '../films/model.js';
import { Task } from '../training/task.js';
import type { Point } from './layout.js';

const MAPPED = 300;
/** How far a film that is not on the map stands from the one most like it, in the layout's units. */
const BESIDE = 9;

export interface Plane {
  model: Model;
  points: Map<string, Point>;
}

export const plane = signal<Plane>();
export const mapping = new Task();

export function layOutFilms({ model, file }: ActiveModel): void {
  const ids = [...films.value.keys()].filter((id) => model.hasItem(id)).slice(0, MAPPED);
  void mapping.run(async () => {
    if (plane.value?.model === model) return;
    plane.value = { model, points: await filmTrainer.call((api) => api.layOutItems(file, ids)) };
  });
}

/**
 * A film that is not on the map goes beside the one most like it, at an angle that its id decides.
 * The average of several would not do: they may lie far apart, with unlike films between them.
 */
export function placeOfFilm({ model, points }: Plane, id: string): Point | undefined {
  if (points.has(id)) return points.get(id);
  const [closest] = model.similarItems(id, { only: points.keys(), count: 1 });
  const anchor = closest && points.get(String(closest.item));
  return (
    anchor && { x: anchor.x + BESIDE * Math.cos(Number(id)), y: anchor.y + BESIDE * Math.sin(Number(id)) }
  );
}
