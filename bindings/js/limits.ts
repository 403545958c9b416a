/** The largest inputs accepted. Anything past one of these is refused before work starts on it. */
export const limits = Object.freeze({
  /** Rows in one table of interactions. */
  rows: 50_000_000,
  /** Distinct users in a model. */
  users: 8_000_000,
  /** Distinct items in a model. */
  items: 8_000_000,
  factors: 1024,
  /** Distinct attribute names, for users and for items each. */
  attributes: 100_000,
  /** Characters in an id or an attribute name. */
  idLength: 2048,
  /** The size of a rating or a weight. */
  magnitude: 1e12,
  /** Bytes in a ratings file. */
  ratingsFileBytes: 500_000_000,
  /** Bytes in a saved model. */
  modelFileBytes: 2_000_000_000,
});

/** @internal */
export function checkLimit(limit: keyof typeof limits, amount: number, what: string): void {
  if (amount > limits[limit]) {
    const [found, most] = [amount, limits[limit]].map((number) => number.toLocaleString('en-US'));
    throw new RangeError(`Too many ${what}: ${found}, and the limit is ${most}.`);
  }
}
