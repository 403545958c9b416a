import { computed } from '@preact/signals';
import { films } from '../films/catalog.js';
import { active, startup } from '../films/model.js';
import { ratings } from '../films/visitor.js';
import { counted } from '../format.js';
import { takes } from '../training/draft.js';
import { Input, Select } from '../ui/fields.js';
import { focusPanelOf, Panel } from '../ui/panel.js';
import { RankedList } from '../ui/ranked-list.js';
import { FilmHeading } from './film.js';
import { genre, novelty, recommendations } from './list.js';
import { Stars } from './stars.js';

const genres = computed(() => [...new Set([...films.value.values()].flatMap((film) => film.genres))].sort());

function basis(): string {
  const model = active.value?.model;
  if (!model) return 'Reading the ratings…';
  if (startup.busy.value) return 'The most rated films, while the model trains.';
  if (!takes(model.algorithm, 'factors')) return `${model.algorithm} gives everyone the same order.`;
  if (ratings.value.length === 0) return 'What people like in general. Rate a film to make it yours.';
  return `From your ${counted(ratings.value.length, 'rating')}. Choose a title to see similar films.`;
}

export function Recommendations() {
  const entries = recommendations.value.map(({ film, ...prediction }) => ({
    ...prediction,
    id: film.id,
    heading: <FilmHeading film={film} />,
    control: <Stars film={film} beforeRating={focusPanelOf} />,
  }));
  const filters = (
    <div class="filters">
      <Select
        label="Genre"
        blank="All"
        choices={['', ...genres.value]}
        value={genre.value}
        onValue={(chosen) => (genre.value = chosen)}
      />
      <Input
        type="range"
        label="Novelty"
        min={0}
        max={1}
        step={0.05}
        value={String(novelty.value)}
        onValue={(text) => (novelty.value = Number(text))}
      />
    </div>
  );
  return (
    <Panel title="Your top ten" name="recommended" tools={filters}>
      <p class="note" role="status">
        {basis()}
      </p>
      {active.value ? <RankedList label="Recommendations" entries={entries} /> : <div class="skeleton" />}
    </Panel>
  );
}
