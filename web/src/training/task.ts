import { computed, signal } from '@preact/signals';
import { messageOf } from '../format.js';

/** Slow work that the visitor starts. Actions run one after another, and a failure becomes a message. */
export class Task {
  readonly #pending = signal(0);
  readonly busy = computed(() => this.#pending.value > 0);
  readonly error = signal('');
  #last = Promise.resolve();

  run(action: () => unknown): Promise<void> {
    this.#pending.value++;
    return (this.#last = this.#last.then(async () => {
      this.error.value = '';
      try {
        await action();
      } catch (error) {
        this.error.value = messageOf(error);
      } finally {
        this.#pending.value--;
      }
    }));
  }
}
