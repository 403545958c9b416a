import { signal } from '@preact/signals';
import type { Film } from '../films/catalog.js';
import { Stars } from './stars.js';

/** The film whose similar films are on show. */
export const opened = signal<Film>();

export function FilmHeading({ film }: { film: Film }) {
  return (
    <div class="film">
      <button
        class="title"
        aria-haspopup="dialog"
        title="Show similar films"
        onClick={() => (opened.value = film)}
      >
        {film.title}
      </button>
      <small>{[film.year, film.genres.slice(0, 2).join(', ')].filter(Boolean).join(' · ')}</small>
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
