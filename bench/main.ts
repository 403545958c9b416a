import { existsSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { DataFolder } from './data/folder.js';
import { Report } from './report.js';
import { algorithms } from './sections/algorithms.js';
import { extras } from './sections/extras.js';
import { next } from './sections/next.js';
import { quality } from './sections/quality.js';
import type { Section } from './sections/section.js';
import { shop } from './sections/shop.js';
import { speed } from './sections/speed.js';
import { threads } from './sections/threads.js';
import { wide } from './sections/wide.js';

const sections: Record<string, Section> = { next, shop, quality, algorithms, extras, speed, threads, wide };
const defaultSections = ['next', 'quality', 'speed'];

const usage = `Usage: npm run bench -- <data folder> [section...] [--only tags] [--options json] [--seeds n] [--questions n] [--large] [--list]
Sections: ${Object.keys(sections).join(', ')} (default: ${defaultSections.join(', ')}). See bench/README.md.`;

function readCommand() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      only: { type: 'string', multiple: true, default: [] },
      options: { type: 'string', default: '{}' },
      seeds: { type: 'string', default: '3' },
      questions: { type: 'string', default: 'Infinity' },
      large: { type: 'boolean', default: false },
      list: { type: 'boolean', default: false },
    },
  });
  const [given, ...names] = positionals;
  if (given === undefined) throw new Error('Name the data folder.');
  // npm runs scripts from the package's root, and keeps the caller's folder in INIT_CWD.
  const folder = resolve(process.env.INIT_CWD ?? '.', given);
  if (!existsSync(folder)) throw new Error(`There is no folder ${folder}.`);
  const unknown = names.find((name) => !Object.hasOwn(sections, name));
  if (unknown) throw new Error(`There is no section "${unknown}".`);
  const overrides = JSON.parse(values.options) as object;
  const [seeds, questions] = [values.seeds, values.questions].map(Number);
  if (!(seeds >= 1 && questions >= 1)) throw new Error('--seeds and --questions take a number from 1 up.');
  return {
    ...values,
    folder,
    overrides,
    seeds,
    questions,
    names: names.length > 0 ? names : defaultSections,
  };
}

function describeMachine() {
  const memory = Math.round(totalmem() / 2 ** 30);
  const { platform, arch, version } = process;
  return `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, ${memory} GiB, ${platform} ${arch}, Node ${version}.`;
}

let command;
try {
  command = readCommand();
} catch (error) {
  console.error(`${(error as Error).message}\n${usage}`);
  process.exit(2);
}

const { folder, names, only, list, ...choices } = command;
const report = new Report(only.join(' '));
const settings = { ...choices, data: new DataFolder(folder) };
const tables = names.flatMap((name) => sections[name](settings));
if (list) {
  for (const table of tables) report.list(table);
} else {
  console.log(describeMachine());
  for (const table of tables) await report.print(table);
  process.exitCode = report.summarize() ? 0 : 1;
}
