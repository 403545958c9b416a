import type { Command } from '../command.js';
import { readModel } from '../files.js';
import { aligned, sizeOf, toJson } from '../terminal.js';

export const inspectCommand: Command = {
  usage: 'MODEL',
  summary: 'Says what a model holds',
  positionals: [1, 1],
  flags: {},
  async run({ positionals: [path] }, say) {
    const { model, bytes } = await readModel(path);
    const { algorithm, predictsRatings, scale, options } = model;
    const [items, users] = [model.items.length, model.users.length];
    say(
      ...aligned([
        ['algorithm', algorithm],
        ['size', sizeOf(bytes)],
        ['items', items.toLocaleString('en-US')],
        [
          'users',
          users > 0
            ? `${users.toLocaleString('en-US')}, with their histories: keep this file private`
            : 'none',
        ],
        ['ratings', predictsRatings ? `predicted, from ${scale?.join(' to ')}` : 'not predicted'],
        ['options', toJson(options)],
      ]),
    );
    return { algorithm, bytes, items, users, predictsRatings, scale, options };
  },
};
