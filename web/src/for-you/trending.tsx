import { computed } from '@preact/signals';
import { filmsIn } from '../films/catalog.js';
import { active, startup } from '../films/model.js';
import { Panel } from '../ui/panel.js';
import { FilmList } from './film.js';
import { candidates, genre } from './list.js';

const SHOWN = 6;

const trending = computed(() =>
  filmsIn(active.value?.model.trending({ count: SHOWN, only: candidates.value }) ?? []),
);

export function Trending() {
  if (startup.busy.value || trending.value.length === 0) return null;
  return (
    <Panel title={genre.value ? `Trending in ${genre.value}` : 'Trending'} name="trending">
      <p class="note">What the model expects people to rate most after October 2016, where its data ends.</p>
      <FilmList label="Trending films" films={trending.value} />
    </Panel>
  );
}
