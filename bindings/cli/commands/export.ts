import { load } from 'latentrec/threads';
import type { Command } from '../command.js';
import { checkOutput, readModel, writeWhole } from '../files.js';
import { count, flagsFor, text } from '../flags.js';
import { CATALOGUE_FLAGS, MIN_USERS_FLAG } from '../options.js';
import { cataloguePath, readCatalogue } from '../reading.js';
import { counted, print, progressOf, toJson } from '../terminal.js';

const FLAGS = {
  ...flagsFor({
    out: { value: text('FILE'), help: 'Where to write; standard output by default' },
    count: { value: count, help: 'Neighbours for each item; 10 by default' },
  }),
  ...MIN_USERS_FLAG,
};

export const exportCommand: Command = {
  usage: 'MODEL',
  summary: "Writes each item's most similar items as JSON, for pages that run no model",
  positionals: [1, 1],
  flags: { 'The file': FLAGS, Titles: CATALOGUE_FLAGS },
  async run(args, say) {
    const [path] = args.positionals;
    const { out, count, minUsers } = args.options<{ out: string; count: number; minUsers: number }>(FLAGS);
    if (out) checkOutput(out, [path, cataloguePath(args)]);
    const { model } = await readModel(path);
    const titles = (await readCatalogue(args))?.titles;
    // The lists come from the model as it would be published, so they tell no more than that would.
    const published = await load(model.save({ users: false, minUsers }));
    const { items } = published;
    const onProgress = progressOf('Exporting');
    const lines = items.map((id, index) => {
      onProgress({ fraction: index / items.length });
      const list = published.similarItems(id, { count }).map(({ item, score }) => ({
        item,
        score: Number(score.toPrecision(4)),
        title: titles?.get(String(item)),
      }));
      return `${toJson(String(id))}:${toJson(list)}${index < items.length - 1 ? ',' : ''}`;
    });
    if (!out) return print(process.stdout, ['{', ...lines, '}']);
    writeWhole(out, `{\n${lines.join('\n')}\n}\n`);
    say(`Wrote the neighbours of ${counted(items.length, 'item')} to ${out}.`);
    return { out, items: items.length };
  },
};
