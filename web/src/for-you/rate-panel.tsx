import { computed, signal } from '@preact/signals';
import { films, filmsOf, searchFilms } from '../films/catalog.js';
import { ratings } from '../films/visitor.js';
import { Input } from '../ui/fields.js';
import { focusPanelOf, Panel } from '../ui/panel.js';
import { FilmList } from './film.js';

const SHOWN = 6;
const WELL_KNOWN = 120;
/** Each page takes one film from each of these in turn, so that it has something for most tastes. */
const SHELVES = ['Animation', 'Sci-Fi', 'Crime', 'Romance', 'Horror', 'Comedy'];

const query = signal('');
const page = signal(0);

const wellKnown = computed(() => {
  const remaining = [...films.value.values()].slice(0, 5 * WELL_KNOWN);
  return Array.from({ length: WELL_KNOWN }, (_, place) => {
    const index = remaining.findIndex(({ genres }) => genres.includes(SHELVES[place % SHELVES.length]));
    return remaining.splice(Math.max(index, 0), 1);
  }).flat();
});

function turnPage(): void {
  query.value = '';
  page.value = (page.value + 1) % (WELL_KNOWN / SHOWN);
}

export function RatePanel() {
  const searching = query.value.trim() !== '';
  const found = searching ? searchFilms(query.value) : wellKnown.value.slice(page.value * SHOWN);
  return (
    <Panel title="Rate a few films" name="rate" tools={<button onClick={turnPage}>Show others</button>}>
      <Input
        type="search"
        label="Search by title"
        placeholder="Search by title"
        value={query.value}
        onValue={(text) => (query.value = text)}
      />
      <FilmList label={searching ? 'Search results' : 'Well-known films'} films={found.slice(0, SHOWN)} />
      <p class="note" role="status">
        {searching && found.length === 0 && 'No title matches. The films end in 2016.'}
      </p>
    </Panel>
  );
}

export function YourRatings() {
  const rated = filmsOf(ratings.value.map(({ item }) => item));
  const clear = (event: Event) => {
    focusPanelOf(event.target as Element);
    ratings.value = [];
  };
  const keepFocusOnRemoval = (star: Element) => star.ariaPressed === 'true' && focusPanelOf(star);
  return (
    <Panel
      title="Your ratings"
      name="rated"
      tools={rated.length > 0 && <button onClick={clear}>Clear ratings</button>}
    >
      <p class="note">They stay in this browser. Choose the same star again to take one back.</p>
      {rated.length > 0 && (
        <FilmList label="Films you rated" films={rated} beforeRating={keepFocusOnRemoval} />
      )}
    </Panel>
  );
}
