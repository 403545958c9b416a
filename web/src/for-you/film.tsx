import { signal } from '@preact/signals';
import type { Film } from '../films/catalog.js';
import { genre } from './list.js';
import { Stars } from './stars.js';

/** The film whose similar films are on show. */
export const opened = signal<Film>();

/** Two of a film's genres, starting with the one that the visitor has chosen if it has that. */
const mainGenres = ({ genres }: Film) =>
  genres.toSorted((a, b) => Number(b === genre.value) - Number(a === genre.value)).slice(0, 2);

export function FilmHeading({ film }: { film: Film }) {
  return (
    <div class="film">
      <button
        class="title"
        aria-haspopup="dialog"
        title="Show similar films"
        onClick={({ currentTarget }) => {
          // Safari does not focus a button that is clicked, and the dialog returns to what had the focus.
          currentTarget.focus();
          opened.value = film;
        }}
      >
        {film.title}
      </button>
      <small>{[film.year, mainGenres(film).join(', ')].filter(Boolean).join(' · ')}</small>
    </div>
  );
}

interface FilmListProps {
  label: string;
  films: Film[];
  beforeRating?: (star: Element) => void;
}

export function FilmList({ label, films, beforeRating }: FilmListProps) {
  return (
    <ul class="films" aria-label={label}>
      {films.map((film) => (
        <li key={film.id}>
          <FilmHeading film={film} />
          <Stars film={film} beforeRating={beforeRating} />
        </li>
      ))}
    </ul>
  );
}
