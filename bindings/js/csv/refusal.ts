import type { Column, SkipReason, Suggestion } from './types.js';

/** @internal What is wrong with one row. It is returned and not thrown, as a file can have millions. */
export interface Fault {
  reason: SkipReason;
  problem: string;
  /** Options with which the row would be read. */
  suggestion?: Suggestion;
}

/** @internal Why a file cannot be read, as the reader's parts throw it. It leaves the reader as a `FileError`. */
export class Refusal extends Error {
  /** `line` is 0 for a problem of the whole file. `option` names the option that would settle it. */
  constructor(
    readonly line: number,
    problem: string,
    readonly suggestions: Suggestion[] = [],
    readonly option?: string,
  ) {
    super(problem);
  }
}

/** A value as it is written in JavaScript. */
function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value !== 'object' || value === null)
    return JSON.stringify(value).replace(/^"([^'\\]*)"$/, "'$1'");
  const entries = Object.entries(value).filter(([, each]) => each !== undefined);
  return `{ ${entries.map(([key, each]) => `${/^[a-z]\w*$/i.test(key) ? key : literal(key)}: ${literal(each)}`).join(', ')} }`;
}

/** A file that is faulty, or that could be read in more than one way. */
export class FileError extends TypeError {
  override readonly name = 'FileError';
  /** The message without its advice on options, for an interface that gives advice in its own terms. */
  readonly problem: string;
  /** Counted from 1. In a JSON document, the number of the record. */
  readonly line?: number;
  /** The ways to read the file. Where there are several, their purposes tell them apart. */
  readonly suggestions: Suggestion[];
  /** The option to set where no value can be suggested for it, such as `'encoding'` or `'columns.user'`. */
  readonly option?: string;
  /** The table's columns, to choose from; none if no table was found. */
  readonly columns: Column[];

  /** @internal `chosen` is the caller's option `columns`, which each suggestion keeps. */
  constructor(
    { line, message, suggestions, option }: Refusal,
    chosen = {},
    unit = 'Line',
    columns: Column[] = [],
  ) {
    const problem = line ? `${unit} ${line}: ${message}` : message[0].toUpperCase() + message.slice(1);
    const whole = suggestions.map(({ options, purpose }) => ({
      options: options.columns ? { ...options, columns: { ...chosen, ...options.columns } } : options,
      purpose,
    }));
    const ways = whole.map(({ options, purpose }) => `${literal(options)} ${purpose}`).join(', or ');
    super(problem + (ways ? ` Pass ${ways}.` : option ? ` Set the option ${option}.` : ''));
    this.problem = problem;
    this.columns = columns;
    this.line = line || undefined;
    this.suggestions = whole;
    this.option = ways ? undefined : option;
  }
}
