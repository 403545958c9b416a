import { signal, type Signal } from '@preact/signals';
import type { Model } from 'latentrec';

/** A signal that owns the model in its value: one that is replaced has its memory freed at once. */
export function modelSignal<Value extends { model: Model }>(): Signal<Value | undefined> {
  const state = signal<Value>();
  let owned: Model | undefined;
  state.subscribe((value) => {
    if (value?.model !== owned) owned?.dispose();
    owned = value?.model;
  });
  return state;
}
