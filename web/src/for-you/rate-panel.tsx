import { computed, signal } from '@preact/signals';
import { films } from '../films/catalog.js';
import { searchFilms } from '../films/search.js';
import { counted } from '../format.js';
import { Input } from '../ui/fields.js';
import { Panel } from '../ui/panel.js';
import { FilmList } from './film.js';

const PAGE_LENGTH = 6;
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

const searching = computed(() => query.value.trim() !== '');
const found = computed(() => (searching.value ? searchFilms(query.value) : wellKnown.value));
const pages = computed(() => Math.ceil(found.value.length / PAGE_LENGTH));

function search(text: string): void {
  query.value = text;
  page.value = 0;
}

/** Goes to the next page or, if there is no other, back to the well-known films. */
function turnPage(): void {
  if (pages.value > 1) page.value = (page.value + 1) % pages.value;
  else search('');
}

function extent(first: number, shown: number): string {
  if (!searching.value || films.value.size === 0) return '';
  if (shown === 0) return 'No title matches. The films end in 2016.';
  const all = counted(found.value.length, 'film');
  return pages.value > 1 ? `${first + 1} to ${first + shown} of ${all}` : all;
}

export function RatePanel() {
  const first = page.value * PAGE_LENGTH;
  const shown = found.value.slice(first, first + PAGE_LENGTH);
  const tools = (
    <button data-repeats onClick={turnPage}>
      {searching.value && pages.value > 1 ? 'More matches' : 'Show others'}
    </button>
  );
  return (
    <Panel title="Rate a few films" name="rate" tools={tools}>
      <Input
        type="search"
        label="Search by title"
        placeholder="Search by title"
        value={query.value}
        onValue={search}
      />
      {/* The key makes a new list for new films, so that on a phone it starts scrolled to the first. */}
      <FilmList
        key={`${page.value} ${query.value}`}
        label={searching.value ? 'Search results' : 'Well-known films'}
        films={shown}
      />
      <p class="note" role="status">
        {extent(first, shown.length)}
      </p>
    </Panel>
  );
}
