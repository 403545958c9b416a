import { computed } from '@preact/signals';
import { films, filmsIn, type Film } from '../films/catalog.js';
import { active } from '../films/model.js';
import { LIKED_FROM, ratingOf, ratings } from '../films/visitor.js';
import { listed } from '../format.js';
import { reasonsFor } from '../reasons.js';
import { stored } from '../stored.js';

const share = (found: unknown) => (typeof found === 'number' && found >= 0 && found <= 1 ? found : 0);

export const genres = computed(() =>
  [...new Set([...films.value.values()].flatMap((film) => film.genres))].sort(),
);

export const chosenGenre = stored('genre', (found) => (typeof found === 'string' ? found : ''));
export const novelty = stored('novelty', share);
export const variety = stored('variety', share);

/** `''` stands for every genre, as does a stored one that no film has. */
export const genre = computed(() => (genres.value.includes(chosenGenre.value) ? chosenGenre.value : ''));

/** The ids of the chosen genre's films. */
export const candidates = computed(() =>
  [...films.value.values()]
    .filter(({ genres }) => !genre.value || genres.includes(genre.value))
    .map(({ id }) => id),
);

function reasonFrom(causes: Film[]): string | undefined {
  if (causes.length === 0) return undefined;
  const liked = causes.filter(({ id }) => (ratingOf(id) ?? 0) >= LIKED_FROM);
  if (liked.length > 0) return `Because you liked ${listed(liked.map(({ title }) => title))}`;
  return `Because you gave ${causes[0].title} ${ratingOf(causes[0].id)} out of 5`;
}

export const recommendations = computed(() => {
  const model = active.value?.model;
  if (!model) return [];
  const [history, scoring] = [ratings.value, { novelty: novelty.value }];
  const list = model.recommend(history, { ...scoring, only: candidates.value, diversity: variety.value });
  return list.map(({ item, rating }) => {
    const { causes, signals } = reasonsFor(model, history, item, scoring);
    return { film: filmsIn([{ item }])[0], rating, reason: reasonFrom(filmsIn(causes)), signals };
  });
});
