import { signal } from '@preact/signals';
import { filmsIn } from '../films/catalog.js';
import { ratingOf, ratings, type Rated } from '../films/visitor.js';
import { counted } from '../format.js';
import { focusPanelOf, keepingFocus, Panel } from '../ui/panel.js';
import { FilmList } from './film.js';

/** What the last clearing removed. */
const cleared = signal<Rated[]>([]);

function clear(): void {
  cleared.value = ratings.value;
  ratings.value = [];
}

/** Ratings given since the clearing stay. */
function undo(): void {
  ratings.value = [...ratings.value, ...cleared.value.filter(({ item }) => !ratingOf(item))];
  cleared.value = [];
}

const keepFocusOnRemoval = (star: Element) => star.ariaPressed === 'true' && focusPanelOf(star);

export function YourRatings() {
  const rated = filmsIn(ratings.value);
  const tools = (
    <div class="row">
      {cleared.value.length > 0 && (
        <button onClick={keepingFocus(undo)}>Bring back {counted(cleared.value.length, 'rating')}</button>
      )}
      {rated.length > 0 && <button onClick={keepingFocus(clear)}>Clear ratings</button>}
    </div>
  );
  return (
    <Panel title="Your ratings" name="rated" tools={tools}>
      <p class="note">They stay in this browser. Choose the same star again to take one back.</p>
      {rated.length > 0 && (
        <FilmList label="Films you rated" films={rated} beforeRating={keepFocusOnRemoval} />
      )}
    </Panel>
  );
}
