import { computed } from '@preact/signals';
import { films, filmsIn, type Film } from '../films/catalog.js';
import { active } from '../films/model.js';
import { LIKED_FROM, ratingOf, ratings } from '../films/visitor.js';
import { listed } from '../format.js';
import { mainCauses } from '../reasons.js';
import { stored } from '../stored.js';

const share = (found: unknown) => (typeof found === 'number' && found >= 0 && found <= 1 ? found : 0);

export const genres = computed(() =>
  [...new Set([...films.value.values()].flatMap((film) => film.genres))].sort(),
);

export const chosenGenre = stored('genre', (found) => (typeof found === 'string' ? found : ''));
export const novelty = stored('novelty', share);

/** `''` stands for every genre, as does a stored one that no film has. */
export const genre = computed(() => (genres.value.includes(chosenGenre.value) ? chosenGenre.value : ''));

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
    film: filmsIn([{ item }])[0],
    rating,
    reason: reasonFrom(filmsIn(mainCauses(model, history, item, scoring).map((item) => ({ item })))),
  }));
});
