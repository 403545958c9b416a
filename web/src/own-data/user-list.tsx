import type { Id } from 'latentrec';
import { useMemo } from 'preact/hooks';
import { duration, listed } from '../format.js';
import { reasonsFor } from '../reasons.js';
import { Input } from '../ui/fields.js';
import { Panel } from '../ui/panel.js';
import { RankedList } from '../ui/ranked-list.js';
import { items } from './inputs.js';
import { result, user, type Result } from './model.js';

const SUGGESTED = 50;

const titleOf = (item: Id) => items.value?.titles.get(String(item)) ?? String(item);

function Lists({ model, source, milliseconds }: Result) {
  const users = useMemo(() => model.users.map(String), [model]);
  const who = user.value.trim().normalize();
  const known = users.includes(who);
  const entries = (known ? model.recommend(who) : []).map(({ item, rating }) => {
    const { causes, signals } = reasonsFor(model, who, item);
    const titles = causes.map((cause) => `“${titleOf(cause.item)}”`);
    return {
      id: String(item),
      heading: <span class="title">{titleOf(item)}</span>,
      reason: titles.length > 0 ? `Because of ${listed(titles)}` : undefined,
      signals,
      rating,
    };
  });
  const next = () => (user.value = users[(users.indexOf(who) + 1) % users.length]);
  return (
    <>
      <p class="note">
        <code>{model.algorithm}</code>, trained on {source} in {duration(milliseconds)}
      </p>
      <div class="row baseline">
        <Input label="User" list="users" value={user.value} onValue={(text) => (user.value = text)} />
        <button data-repeats onClick={next}>
          Next user
        </button>
      </div>
      <datalist id="users">
        {users
          .filter((id) => id.startsWith(who))
          .slice(0, SUGGESTED)
          .map((id) => (
            <option key={id} value={id} />
          ))}
      </datalist>
      <p class="note" role="status">
        {entries.length === 0 && (known ? 'This user has already seen every item.' : 'No user has that id.')}
      </p>
      <RankedList label="This user’s list" entries={entries} />
    </>
  );
}

export function UserList() {
  return (
    <Panel title="4. Pick a user">
      {result.value ? (
        <Lists {...result.value} />
      ) : (
        <p class="note">Train a model to see each user’s list.</p>
      )}
    </Panel>
  );
}
