import type { RecommendOptions } from 'latentrec/threads';
import type { Command } from '../command.js';
import { readModel } from '../files.js';
import { count, flagsFor, number, numberIn, text, UsageError } from '../flags.js';
import { CATALOGUE_FLAGS } from '../options.js';
import { readCatalogue } from '../reading.js';
import { aligned, print } from '../terminal.js';

const share = numberIn(0, 1);

const FLAGS = flagsFor({
  user: { value: text('ID'), help: 'A stored user, in place of items' },
  trending: { help: 'What is trending, in place of items' },
  count: { value: count, help: 'The length of the list; 10 by default' },
  time: {
    value: { label: 'TIME', parse: (given) => number.parse(given) ?? given },
    help: 'When the list is for, such as 2024-12-01',
  },
  includeSeen: { help: 'Also offer the items that were given' },
  onlySeen: { help: 'Offer only those' },
  novelty: { value: share, help: 'Marks popular items down' },
  diversity: { value: share, help: 'Marks an item down for being like those above it' },
  explore: { value: share, help: 'The share of places for items that few have chosen' },
});

export const recommendCommand: Command = {
  usage: 'MODEL [ITEM...]',
  summary: 'Lists what goes with some items, or with none what a new visitor sees',
  positionals: [1, Infinity],
  flags: { 'The list': FLAGS, Titles: CATALOGUE_FLAGS },
  async run(args, say) {
    const [path, ...history] = args.positionals;
    const { user, trending, ...options } = args.options<RecommendOptions & { user: string; trending: true }>(
      FLAGS,
    );
    if ([user, trending, history[0]].filter(Boolean).length > 1)
      throw new UsageError('Give only one of items, --user and --trending.');
    if (trending && Object.keys(options).some((option) => option !== 'count'))
      throw new UsageError('--trending takes only --count.');
    const { model } = await readModel(path);
    const titles = (await readCatalogue(args))?.titles;
    if (user && !model.hasUser(user))
      throw new Error(
        `The model has no user "${user}".${model.users.length > 0 ? '' : ' It was trained without --keep-users.'}`,
      );
    const unknown = history.filter((item) => !model.hasItem(item));
    if (unknown.length > 0) {
      const problem = `The model has no item ${unknown.map((item) => `"${item}"`).join(' or ')}.`;
      if (unknown.length === history.length) throw new Error(problem);
      print(process.stderr, [`latentrec: ${problem} The list is for the rest.`]);
    }
    const found = trending ? model.trending(options) : model.recommend(user ?? history, options);
    const list = found.map((entry) => ({ ...entry, title: titles?.get(String(entry.item)) }));
    say(...aligned(list.map(({ item, score, title }) => [String(item), score.toFixed(3), title ?? ''])));
    return list;
  },
};
