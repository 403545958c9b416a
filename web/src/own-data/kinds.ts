import type { Role } from '../training/refusal.js';
import { catalogue, ratings, readCatalogue, readRatings } from './inputs.js';

/** What differs between the two kinds of file. */
export const kinds = {
  ratings: {
    slot: ratings,
    read: readRatings,
    name: 'the ratings',
    roles: ['user', 'item', 'rating', 'weight', 'time'] as Role[],
    other: 'catalogue',
  },
  catalogue: {
    slot: catalogue,
    read: readCatalogue,
    name: 'the catalogue',
    roles: ['item', 'title', 'text', 'attributes'] as Role[],
    other: 'ratings',
  },
} as const;

export type Kind = (typeof kinds)[keyof typeof kinds];
