import { computed, signal } from '@preact/signals';
import { films, filmsOf, type Film } from '../films/catalog.js';
import { active } from '../films/model.js';
import { LIKED_FROM, ratingOf, ratings } from '../films/visitor.js';
import { listed } from '../format.js';
import { mainCauses } from '../reasons.js';

/** `''` stands for every genre. */
export const genre = signal('');
export const novelty = signal(0);

function reasonFrom(causes: Film[]): string | undefined {
  if (causes.length === 0) return undefined;
  const liked = causes.filter(({ id }) => (ratingOf(id) ?? 0) >= LIKED_FROM);
  if (liked.length > 0) return `Because you liked ${listed(liked.map(({ title }) => title))}`;
  return `Because you gave ${causes[0].title} ${ratingOf(causes[0].id)} out of 5`;
}

export const recommendations = computed(() => {
  const model = active.value?.model;
  if (!model) return [];
  const [history, wanted, scoring] = [ratings.value, genre.value, { novelty: novelty.value }];
  const only = [...films.value.values()]
    .filter(({ genres }) => !wanted || genres.includes(wanted))
    .map(({ id }) => id);
  return model.recommend(history, { ...scoring, only }).map(({ item, rating }) => ({
    film: filmsOf([String(item)])[0],
    rating,
    reason: reasonFrom(filmsOf(mainCauses(model.explain(history, item, scoring)))),
  }));
});
