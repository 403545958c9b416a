import { signal } from '@preact/signals';
import { messageOf } from '../format.js';

/** Something slow that the visitor starts. It runs once at a time, and a failure becomes a message. */
export class Task {
  readonly busy = signal(false);
  readonly error = signal('');

  async run(action: () => Promise<unknown>): Promise<void> {
    if (this.busy.value) return;
    this.busy.value = true;
    this.error.value = '';
    try {
      await action();
    } catch (error) {
      this.error.value = messageOf(error);
    } finally {
      this.busy.value = false;
    }
  }
}
