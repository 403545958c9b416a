import { train } from 'latentrec';
import { duration, percent } from '../cells.js';
import type { DataFolder } from '../data/folder.js';
import { peakMultiplications } from '../measure/multiplier.js';
import { release, time } from '../measure/timing.js';
import type { Table } from '../report.js';

const EPOCHS = 20;
/** In src/train/step.cpp, for four ratings and four factors: 4 to predict, 4 to step the items and 5 the user. */
const MULTIPLICATIONS = 13;

export const headroom = (data: DataFolder): Table => ({
  title: 'SGD against the limit of 128-bit vectors',
  note: 'The limit is the time that the multiplications of the steps alone would take, at the rate of a loop that does nothing else.',
  columns: ['Factors', 'Whole call', 'Limit', 'Share of the limit reached'],
  cases: [8, 32, 100].map((factors) => ({
    tags: ['headroom', String(factors)],
    async run() {
      const ratings = data.split('ml-1m').training;
      const { warm, result } = await time(() =>
        train(ratings, { algorithm: 'biased-mf', factors, epochs: EPOCHS }),
      );
      release(result);
      const needed = EPOCHS * (ratings.user.length / 4) * Math.ceil(factors / 4) * MULTIPLICATIONS;
      const limit = needed / (await peakMultiplications());
      return [[String(factors), duration(warm), duration(limit), percent(limit / warm)]];
    },
  })),
});
