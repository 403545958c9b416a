/** A value as an error message quotes it: short, and with its type plain to see. */
export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? 'an invalid Date' : value.toISOString();
  if (value instanceof Promise) return 'a Promise (await it first)';
  if (!Array.isArray(value)) return 'an object';
  const isShort = value.length <= 4 && !value.some(Array.isArray);
  return isShort ? `[${value.map(show).join(', ')}]` : 'an array';
}

/** The error for a value that is not what `name` accepts. */
export function invalid(name: string, value: unknown, accepted: string): TypeError {
  const found = value === undefined ? 'missing' : show(value);
  return new TypeError(`${name} is ${found}, but must be ${accepted}.`);
}

/** `error` again, with the place in the input that caused it in front. */
export function located(place: string, error: unknown): unknown {
  if (error instanceof TypeError) return new TypeError(`${place}: ${error.message}`);
  if (error instanceof RangeError) return new RangeError(`${place}: ${error.message}`);
  return error;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return (
    typeof value === 'object' &&
    value !== null &&
    !(Symbol.iterator in value) &&
    !('then' in value && typeof value.then === 'function')
  );
}

export function isIterable(value: unknown): value is Iterable<unknown> {
  return typeof value === 'object' && value !== null && Symbol.iterator in value;
}

/** The options given to `owner`, once it is certain that each is one of `valid`. */
export function knownOptions(
  owner: string,
  options: unknown,
  valid: readonly string[],
): Record<string, unknown> {
  if (options === undefined) return {};
  if (!isRecord(options))
    throw invalid(`The options argument of ${owner}`, options, `an object with any of: ${valid.join(', ')}`);
  for (const name in options) {
    if (options[name] !== undefined && !valid.includes(name)) {
      throw new TypeError(
        `${owner} has no option ${show(name)}. Its options are: ${valid.join(', ') || 'none'}.`,
      );
    }
  }
  return options;
}

export function numberIn(name: string, value: unknown, min: number, max: number): number {
  if (typeof value === 'number' && value >= min && value <= max) return value;
  throw invalid(name, value, `a number from ${min} to ${max}`);
}

export function integerIn(name: string, value: unknown, min: number, max = Infinity): number {
  if (typeof value === 'number' && Math.floor(value) === value && value >= min && value <= max) return value;
  throw invalid(
    name,
    value,
    max === Infinity ? `a whole number from ${min} up` : `a whole number from ${min} to ${max}`,
  );
}

export function fraction(name: string, value: unknown): number {
  if (typeof value === 'number' && value > 0 && value < 1) return value;
  throw invalid(name, value, 'a fraction above 0 and below 1');
}

export function oneOf<const Choice>(name: string, value: unknown, choices: readonly Choice[]): Choice {
  if (choices.includes(value as Choice)) return value as Choice;
  throw invalid(name, value, `one of: ${choices.map(show).join(', ')}`);
}
