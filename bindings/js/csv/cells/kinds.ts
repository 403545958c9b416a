import { show } from '../../errors.js';
import { Refusal } from '../refusal.js';

const UNWANTED = /dislike|unlike|thumbs?.?down|refund|return|remove|cancel/i;

/** A column with more values than this does not hold kinds of event. */
const MOST_KINDS = 32;

/** Watches a column of events that have no weights for a kind, such as a refund, that is no sign of interest. */
export class Kinds {
  /** The first line with each. */
  readonly #lines = new Map<string, number>();

  see(kind: string | undefined, line: number): void {
    if (kind && this.#lines.size <= MOST_KINDS && !this.#lines.has(kind)) this.#lines.set(kind, line);
  }

  check(): void {
    const kinds = [...this.#lines.keys()];
    const unwanted = kinds.filter((kind) => UNWANTED.test(kind));
    if (unwanted.length === 0 || kinds.length > MOST_KINDS) return;
    const events = Object.fromEntries(kinds.filter((kind) => !UNWANTED.test(kind)).map((kind) => [kind, 1]));
    throw new Refusal(
      this.#lines.get(unwanted[0])!,
      `the event ${unwanted.map(show).join(' or ')} would count as a sign of interest.`,
      unwanted.length < kinds.length
        ? [{ options: { events }, purpose: 'to read only the other kinds' }]
        : [],
      'events',
    );
  }
}
