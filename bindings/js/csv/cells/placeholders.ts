import { Refusal } from '../refusal.js';
import type { Suggestion } from '../types.js';

/** Fewer zeros than this in a list say nothing by their share. */
const FEWEST_TELLING_ZEROS = 20;

/** Watches ratings for a number that stands for "no rating": -1 or 0 below the scale, or 99 above it. */
export class Placeholders {
  /** The first line with each of the three. */
  readonly #lines = new Map<number, number>();
  #zeros = 0;
  #others = 0;
  #least = Infinity;
  #most = -Infinity;

  /** A grid without a blank cell has to write its gaps somehow, so there any zero is suspect. */
  constructor(private readonly isFullGrid = false) {}

  see(rating: number, line: number): void {
    if (rating === 0 || rating === -1 || rating === 99) {
      if (rating === 0) this.#zeros++;
      if (!this.#lines.has(rating)) this.#lines.set(rating, line);
      return;
    }
    this.#others++;
    if (rating < this.#least) this.#least = rating;
    if (rating > this.#most) this.#most = rating;
  }

  /** The numbers seen so far that look like placeholders. */
  suspects(): number[] {
    const isStars = this.#least > 0 && this.#most >= 5;
    const isMostlyZeros = this.#zeros >= FEWEST_TELLING_ZEROS && this.#zeros > this.#others;
    return [...this.#lines.keys()].filter((value) => {
      if (value === 99) return this.#others > 0 && this.#most <= 10;
      if (value === -1) return isStars;
      return this.isFullGrid ? this.#least > 0 && !this.#lines.has(-1) : isStars && isMostlyZeros;
    });
  }

  check(): void {
    const unrated = this.suspects();
    if (unrated.length === 0) return;
    const suggestions: Suggestion[] = [{ options: { unrated }, purpose: 'if that means "no rating"' }];
    // With 0 among the ratings there is no gap between the suspect and the scale, so it may be part of it.
    if (this.#lines.has(0) && !unrated.includes(99))
      suggestions.push({ options: { unrated: [] }, purpose: 'if it is a rating' });
    throw new Refusal(
      this.#lines.get(unrated[0])!,
      `the rating ${unrated.join(' or ')} looks like a placeholder` +
        (this.#others > 0 ? `, as the others run from ${this.#least} to ${this.#most}.` : '.'),
      suggestions,
    );
  }
}
