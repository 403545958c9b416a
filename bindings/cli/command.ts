import type { Arguments, Flags } from './flags.js';

export interface Command {
  /** What follows the command's name. */
  usage: string;
  summary: string;
  /** The fewest and the most arguments that are not flags. */
  positionals: [fewest: number, most: number];
  /** Its flags, under their headings in the help. */
  flags: Record<string, Flags>;
  /** Whether it also takes the flags of the chosen algorithm. */
  trains?: boolean;
  /** Tells a person through `say`, and returns what `--json` prints instead. */
  run(args: Arguments, say: Say): Promise<unknown>;
}

/** Prints lines of text, or nothing under `--json`. */
export type Say = (...lines: string[]) => void;
