// The rows and the people that the contract tests ask about.

import { DAY, historyOf, stars, START } from './data.js';

export const ROWS = stars();
export const USER = 'person-3';
export const HISTORY = historyOf(ROWS, USER);
export const VISITOR = [
  { item: 'film-1', rating: 5, time: START },
  { item: 'film-2', rating: 1, time: START + 90 * DAY },
  { item: 'film-7', rating: 4, weight: 2 },
  { item: 'film-9' },
];
export const PEOPLE = [USER, VISITOR, 'stranger'];
