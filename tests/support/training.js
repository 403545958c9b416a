// What the tests of train share.

import { train } from 'latentrec';
import { planted } from './data.js';

// Every rating is at an end of the scale, so that clipping matters.
export const ROWS = planted({ users: 40, items: 30, appeal: 1 }).rows.map((row) => ({
  ...row,
  rating: row.rating < 3.3 ? 1 : 5,
}));

export async function trainWithReports(data, options) {
  const reports = [];
  const model = await train(data, { ...options, onProgress: (report) => reports.push(report) });
  return { model, reports };
}
