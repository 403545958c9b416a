import { active, startup } from '../films/model.js';
import { ratings } from '../films/visitor.js';
import { counted } from '../format.js';
import { isPersonal } from '../training/algorithms.js';
import { focusPanelOf, Panel } from '../ui/panel.js';
import { RankedList } from '../ui/ranked-list.js';
import { ListControls } from './controls.js';
import { FilmHeading } from './film.js';
import { recommendations } from './list.js';
import { Stars } from './stars.js';

function basis(): string {
  const model = active.value?.model;
  if (!model)
    return startup.error.value ? 'There is no list until the films have loaded.' : 'Reading the ratings…';
  if (startup.busy.value) return 'The most rated films, while the model trains.';
  if (!isPersonal(model.algorithm)) return `${model.algorithm} gives everyone the same order.`;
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
  return (
    <Panel title="Your top ten" name="recommended">
      <ListControls />
      <p class="note" role="status">
        {basis()}
      </p>
      {active.value ? (
        <RankedList label="Recommendations" entries={entries} />
      ) : (
        startup.busy.value && <div class="skeleton" />
      )}
    </Panel>
  );
}
