// Reads the options that describe users and items, for training and for `update`.

import { str as crc32 } from 'crc-32';
import { invalid, isRecord, located, show } from '../errors.js';
import type { Id } from '../types.js';
import { inRanges, type Work } from '../work.js';
import { readAttributeNames, readId } from './fields.js';
import { wordsOf } from './words.js';

/** Descriptions as a model holds them, which `retrain` passes in the place of the caller's. */
export class HeldDescriptions extends Map<Id, Id[]> {}

/** Turns what the caller gave for one id into a list. */
export type ReadDescription = (value: unknown) => Id[];

const readNames = (list: unknown) => readAttributeNames(list).map((name) => readId('attribute', name));

/** An item's attributes are held as 30-bit hashes. They take less room than names, and publish no word. */
const readKeys = (list: unknown) => readNames(list).map((name) => crc32(name as string) >>> 2);

export const READERS = {
  userAttributes: readNames,
  itemAttributes: readKeys,
  itemText: wordsOf,
} satisfies Record<string, ReadDescription>;

export type DescriptionOption = keyof typeof READERS;

export const fieldOf = (option: DescriptionOption) => (option === 'userAttributes' ? 'user' : 'item');

/** `known` are the ids that there are so far. An object's keys are strings, but stand for numbers if all of those are. */
export function* readDescriptions(
  option: DescriptionOption,
  given: unknown,
  known: readonly Id[],
): Work<[Id, Id[]][]> {
  if (given === undefined) return [];
  if (given instanceof HeldDescriptions) return [...given];
  if (!(given instanceof Map) && !isRecord(given)) throw invalid(option, given, 'an object or a Map, by id');
  const entries: [unknown, unknown][] = given instanceof Map ? [...given] : Object.entries(given);
  const isNumeric = known.every((id) => typeof id === 'number' || id === '');
  const read: [Id, Id[]][] = [];
  yield* inRanges(entries.length, (start, end) => {
    for (const [key, value] of entries.slice(start, end)) {
      try {
        const id =
          isNumeric && String(Number(key)) === key && Number.isFinite(Number(key))
            ? Number(key)
            : readId(fieldOf(option), key);
        read.push([id, READERS[option](value)]);
      } catch (error) {
        throw located(`${option}[${show(key)}]`, error);
      }
    }
  });
  return read;
}
