// How flags on the command line become options of the API, and how options are written back as flags.
import { parseArgs } from 'node:util';

/** A mistake in the command line itself. */
export class UsageError extends Error {}

/** The kind of value that a flag takes. */
export interface Value {
  /** As the help shows it. */
  label: string;
  /** Undefined for text that is no such value. */
  parse(text: string): unknown;
  print?(value: unknown): string;
}

export interface Flag {
  /** The option that it sets, such as `dateOrder` or `columns.user`. */
  option: string;
  help: string;
  /** A flag without a value sets its option to `true`. */
  value?: Value;
  /** Given several times, it makes a list. */
  repeats?: boolean;
}

/** By name, without the dashes. */
export type Flags = Record<string, Flag>;

export const text = (label: string): Value => ({ label, parse: (given) => given || undefined });

const toNumber = (given: string) => (given.trim() !== '' && Number.isFinite(+given) ? +given : undefined);

export function numberIn(min: number, max: number, isWhole = false): Value {
  const fits = (number = NaN) => number >= min && number <= max && (!isWhole || Number.isInteger(number));
  const label = isWhole ? 'N' : max === 1 ? `${min}..1` : 'NUMBER';
  return { label, parse: (given) => (fits(toNumber(given)) ? +given : undefined) };
}

export const number = numberIn(-Infinity, Infinity);
export const count = numberIn(1, Infinity, true);

/** One of a few values, each with the word that stands for it. */
export function named(values: Record<string, unknown>): Value {
  const entries = Object.entries(values);
  return {
    label: Object.keys(values).join('|'),
    parse: (given) => entries.find(([word]) => word === given)?.[1],
    print: (value) => entries.find(([, each]) => each === value)![0],
  };
}

export const oneOf = (choices: readonly (string | boolean)[]) =>
  named(Object.fromEntries(choices.map((choice) => [String(choice), choice])));

export const column: Value = {
  label: 'COLUMN',
  parse: (given) => (given === 'none' ? null : /^\d+$/.test(given) ? Number(given) : given || undefined),
  print: (value) => String((value as string | number | null) ?? 'none'),
};

export const numbers = (label: string): Value => ({
  label,
  parse(given) {
    const list = given === 'none' ? [] : given.split(',').map(toNumber);
    return list.includes(undefined) ? undefined : list;
  },
  print: (value) => (value as number[]).join() || 'none',
});

/** Such as `view=1,purchase=5`. */
export const numbersByName = (label: string): Value => ({
  label,
  parse(given) {
    const pairs = given.split(',').map((pair) => /^(.+)=(.+)$/.exec(pair) ?? ['', '', '']);
    const entries = pairs.map(([, name, value]) => [name.trim(), toNumber(value)] as const);
    return entries.some(([, value]) => value === undefined) ? undefined : Object.fromEntries(entries);
  },
});

/** Flags that are named after their options: `dateOrder` gives `--date-order`, after any `prefix`. */
export function flagsFor(options: Record<string, Omit<Flag, 'option'>>, prefix = ''): Flags {
  const nameOf = (option: string) =>
    prefix + option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  return Object.fromEntries(
    Object.entries(options).map(([option, flag]) => [nameOf(option), { option, ...flag }]),
  );
}

/** A command line, checked against the flags of its command. */
export class Arguments {
  readonly positionals: string[];
  readonly #values = new Map<string, unknown>();

  constructor(args: string[], flags: Flags) {
    const options = Object.fromEntries(
      Object.entries(flags).map(([name, { value }]) => [
        name,
        { type: value ? 'string' : 'boolean' } as const,
      ]),
    );
    // Strict parsing would refuse "--unrated -1", so the tokens are checked here.
    const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
    this.positionals = positionals;
    for (const token of tokens) {
      if (token.kind !== 'option') continue;
      if (!Object.hasOwn(flags, token.name)) throw new UsageError(`There is no flag ${token.rawName}.`);
      this.#set(token.name, flags[token.name], token.value);
    }
  }

  #set(name: string, { value: kind, repeats }: Flag, given?: string): void {
    if (!kind && given !== undefined) throw new UsageError(`--${name} takes no value.`);
    if (kind && (given === undefined || given.startsWith('--')))
      throw new UsageError(`--${name} needs a value: ${kind.label}.`);
    const value = kind ? kind.parse(given!) : true;
    if (value === undefined)
      throw new UsageError(`--${name} is ${JSON.stringify(given)}, but takes ${kind!.label}.`);
    if (this.#values.has(name) && !repeats) throw new UsageError(`--${name} is given twice.`);
    this.#values.set(name, this.#values.has(name) ? [this.#values.get(name), value].flat() : value);
  }

  /** The options that were given through `flags`. The API checks them further. */
  options<Options>(flags: Flags): Partial<Options> {
    const options: Record<string, unknown> = {};
    for (const [name, { option }] of Object.entries(flags)) {
      if (!this.#values.has(name)) continue;
      const [outer, inner] = option.split('.');
      const value = this.#values.get(name);
      options[outer] = inner ? { ...(options[outer] as object), [inner]: value } : value;
    }
    return options as Partial<Options>;
  }
}

const forShell = (word: string) => (/^[\w.,:=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** `options` as they are typed on the command line. */
export function asFlags(options: object, flags: Flags): string {
  const words = Object.entries(flags).flatMap(([name, { option, value: kind, repeats }]) => {
    const value = option
      .split('.')
      .reduce<unknown>((outer, key) => (outer as Record<string, unknown>)?.[key], options);
    if (value === undefined) return [];
    if (!kind) return `--${name}`;
    return (repeats ? [value].flat() : [value]).map(
      (each) => `--${name} ${forShell((kind.print ?? String)(each))}`,
    );
  });
  return words.join(' ');
}

/** A message of the API, with the options that it names written as flags. */
export function inTermsOf(flags: Flags, message: string): string {
  return Object.entries(flags).reduce((result, [name, { option }]) => {
    const word = `(?<![\\w"-])${option.replace('.', '\\.')}`;
    const withValue = new RegExp(`(?:\\{ )?${word}: (?:'([^']*)'|(\\d+))(?: \\})?`, 'g');
    // An option that is a plain word, such as "count", is taken for one only as the subject of the message.
    const alone = new RegExp(/[A-Z.]/.test(option) ? `${word}\\b` : `^${option}(?= is )`, 'g');
    return result.replace(withValue, `--${name} $1$2`).replace(alone, `--${name}`);
  }, message);
}
