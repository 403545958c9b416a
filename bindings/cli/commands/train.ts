import { load, type Model, type SaveOptions } from 'latentrec/threads';
import type { Command, Say } from '../command.js';
import { checkOutput, writeWhole } from '../files.js';
import { flagsFor, inTermsOf, oneOf, text, UsageError } from '../flags.js';
import { MIN_USERS_FLAG } from '../options.js';
import { checkQuality } from '../quality.js';
import { cataloguePath, titled, type Titles } from '../reading.js';
import { counted, sizeOf } from '../terminal.js';
import { INPUT_FLAGS, readJob } from '../training.js';

const FLAGS = {
  ...flagsFor({
    out: { value: text('MODEL'), help: 'Where to write the model. Required' },
    keepUsers: { help: "Keep every user's id and history. The file must then stay private" },
    precision: {
      value: oneOf(['int4', 'int8', 'float32']),
      help: 'int8 by default, and float32, which is exact, with --keep-users',
    },
    skipCheck: { help: 'Do not train a second model to report the quality' },
  }),
  ...MIN_USERS_FLAG,
};

type Options = Omit<SaveOptions, 'users'> & { out: string; keepUsers: boolean; skipCheck: boolean };

function privacyOf(keepUsers: boolean, minUsers?: number): string {
  if (keepUsers) return "It holds every user's id and history, so keep it private.";
  if (minUsers === 1) return "It holds no user's id, but a rare item can show what its one user chose.";
  return "It holds nobody's id or history, and can be published.";
}

const SAMPLES = 3;

function showSamples(model: Model, titles: Titles | undefined, say: Say) {
  const samples = model.trending({ count: SAMPLES }).map(({ item }) => ({
    item,
    list: model.recommend([item], { count: SAMPLES }).map((entry) => entry.item),
  }));
  for (const { item, list } of samples)
    say('', `With ${titled(item, titles)}:`, ...list.map((each) => `  ${titled(each, titles)}`));
  return samples;
}

export const trainCommand: Command = {
  usage: 'FILE --out MODEL',
  summary: 'Turns a log of orders, clicks or ratings into a model that can be published',
  positionals: [1, 1],
  flags: { 'The model': FLAGS, ...INPUT_FLAGS },
  trains: true,
  async run(args, say) {
    const {
      out,
      keepUsers = false,
      skipCheck,
      minUsers,
      precision = keepUsers ? 'float32' : 'int8',
    } = args.options<Options>(FLAGS);
    if (!out) throw new UsageError('Say where to write the model, as in --out public/model.bin.');
    if (keepUsers && minUsers) throw new UsageError('--min-users has no effect with --keep-users.');
    checkOutput(out, [args.positionals[0], cataloguePath(args)]);
    const save = (model: Model) => model.save({ users: keepUsers, precision, minUsers });

    const job = await readJob(args, say);
    const whole = await job.fit(job.log.data, 'Training');
    const bytes = save(whole);
    const model = await load(bytes);
    writeWhole(out, bytes, keepUsers);
    const [items, users] = [model.items.length, model.users.length];
    const withheld = whole.items.length - items;
    say(
      '',
      `Wrote ${out}: ${sizeOf(bytes.length)}, ${counted(items, 'item')}, learned from ${counted(whole.users.length, 'user')}.`,
    );
    say(`  ${privacyOf(keepUsers, minUsers)}`);
    if (withheld > 0)
      say(
        `  It leaves out ${counted(withheld, 'item')} that too few people chose for them to stay anonymous.`,
      );
    whole.dispose();

    // The model is written and sound, so a log that is too small to check is no failure.
    const quality = skipCheck
      ? undefined
      : await checkQuality(job, (trial) => load(save(trial)), say).catch((error: Error) =>
          say('', `Its quality could not be checked: ${inTermsOf(FLAGS, error.message)}`),
        );
    const samples = showSamples(model, job.catalogue?.titles ?? (await job.log.ownTitles()), say);
    return { read: job.log.report, out, bytes: bytes.length, items, withheld, users, quality, samples };
  },
};
