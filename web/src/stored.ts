import { signal, type Signal } from '@preact/signals';

function orNull<Result>(action: () => Result): Result | null {
  try {
    return action();
  } catch {
    return null;
  }
}

/**
 * A signal that survives a reload and is shared between tabs. Where storage is blocked it lasts for the visit.
 * `revive` must make a valid value of anything, including `null` for nothing stored.
 */
export function stored<Value>(name: string, revive: (found: unknown) => Value): Signal<Value> {
  const key = `latentrec-demo:${name}`;
  const read = () => revive(orNull((): unknown => JSON.parse(localStorage.getItem(key) ?? 'null')));
  const state = signal(read());
  state.subscribe((value) => orNull(() => localStorage.setItem(key, JSON.stringify(value))));
  addEventListener('storage', (event) => {
    if (event.key === key) state.value = read();
  });
  return state;
}
