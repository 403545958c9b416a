#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { algorithms, type Algorithm } from 'latentrec/threads';
import type { Command } from './command.js';
import { evaluateCommand } from './commands/evaluate.js';
import { exportCommand } from './commands/export.js';
import { inspectCommand } from './commands/inspect.js';
import { recommendCommand } from './commands/recommend.js';
import { trainCommand } from './commands/train.js';
import { Arguments, flagsFor, inTermsOf, UsageError, type Flags } from './flags.js';
import { algorithmFlags } from './options.js';
import { Advice } from './reading.js';
import { aligned, print, toJson } from './terminal.js';

const COMMANDS = new Map<string, Command>([
  ['train', trainCommand],
  ['recommend', recommendCommand],
  ['evaluate', evaluateCommand],
  ['export', exportCommand],
  ['inspect', inspectCommand],
]);

const COMMON_FLAGS = flagsFor({ json: { help: 'Print JSON in place of text' }, help: { help: 'Show this' } });

const OVERVIEW = [
  'Usage: latentrec COMMAND [FLAG...]',
  '',
  ...aligned(Array.from(COMMANDS, ([name, { summary }]) => [`  ${name}`, summary])),
  '',
  'latentrec COMMAND --help shows the flags of a command, and latentrec --version the version.',
];

/** The flags of `command` under their headings, with those of the algorithm that `args` choose. */
function flagGroups({ flags, trains }: Command, args: string[]): Record<string, Flags> {
  const { algorithm } = parseArgs({ args, options: { algorithm: { type: 'string' } }, strict: false }).values;
  const name = Object.hasOwn(algorithms, String(algorithm)) ? (algorithm as Algorithm) : 'auto';
  return {
    ...flags,
    ...(trains && { [`The algorithm ${name}`]: algorithmFlags(algorithms[name]) }),
    Output: COMMON_FLAGS,
  };
}

function helpFor(name: string, { usage, summary }: Command, groups: Record<string, Flags>): string[] {
  const sections = Object.entries(groups).flatMap(([heading, flags]) => [
    '',
    `${heading}:`,
    ...Object.entries(flags).flatMap(([flag, { value, help }]) => [
      `  --${flag} ${value?.label ?? ''}`.trimEnd(),
      `      ${help}`,
    ]),
  ]);
  const notes =
    'A file may be gzipped, and - is standard input. A COLUMN is a name, a position from 0, or none.';
  return [`Usage: latentrec ${name} ${usage} [FLAG...]`, '', `${summary}.`, notes, ...sections];
}

async function run(name: string, command: Command, words: string[]): Promise<void> {
  const groups = flagGroups(command, words);
  const flags = Object.assign({}, ...Object.values(groups)) as Flags;
  const args = new Arguments(
    words.map((word) => (word === '-h' ? '--help' : word)),
    flags,
  );
  const { json, help } = args.options<{ json: true; help: true }>(COMMON_FLAGS);
  if (help) return print(process.stdout, helpFor(name, command, groups));
  const [fewest, most] = command.positionals;
  if (args.positionals.length < fewest || args.positionals.length > most)
    throw new UsageError(`The command is: latentrec ${name} ${command.usage}`);
  try {
    const result = await command.run(args, (...lines) => json || print(process.stdout, lines));
    if (json && result !== undefined) print(process.stdout, [toJson(result)]);
  } catch (error) {
    // The API's own errors name its options.
    if (error instanceof TypeError || error instanceof RangeError)
      error.message = inTermsOf(flags, error.message);
    throw error;
  }
}

function version(): string {
  const manifest = readFileSync(new URL('../package.json', import.meta.url), 'utf8');
  return (JSON.parse(manifest) as { version: string }).version;
}

// A reader that has seen enough, such as head, closes the pipe. The work goes on, since it may be to write a model.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

const [name, ...words] = process.argv.slice(2);
const command = COMMANDS.get(name);
try {
  if (command) await run(name, command, words);
  else if (name === '--version') print(process.stdout, [version()]);
  else if (['--help', '-h', 'help'].includes(name)) print(process.stdout, OVERVIEW);
  else
    throw new UsageError(
      `${name ? `There is no command "${name}".` : 'Name a command.'} They are: ${[...COMMANDS.keys()].join(', ')}.`,
    );
} catch (error) {
  const [first, ...rest] = error instanceof Advice ? error.lines : [(error as Error).message];
  const isUsage = error instanceof UsageError;
  if (isUsage) rest.push(`See latentrec ${command ? `${name} ` : ''}--help.`);
  print(process.stderr, [`latentrec: ${first}`, ...rest]);
  process.exitCode = isUsage ? 2 : 1;
}
