import { invalid, isRecord, knownOptions, oneOf } from '../errors.js';
import { DATE_ORDERS } from './dates.js';
import { FIELDS, isIdField } from './names.js';
import type { ColumnChoices, ReadOptions } from './types.js';

function readColumnChoices(given: unknown): ColumnChoices {
  if (given !== undefined && !isRecord(given))
    throw invalid('columns', given, "an object such as { user: 'Customer', item: 2 }");
  const choices = knownOptions('columns', given, FIELDS);
  for (const field of FIELDS) {
    const choice = choices[field];
    const isName = typeof choice === 'string' && choice.trim() !== '';
    const isPosition = typeof choice === 'number' && Number.isInteger(choice) && choice >= 0;
    if (isName || isPosition || choice === undefined || (choice === null && !isIdField(field))) continue;
    throw invalid(`columns.${field}`, choice, 'a name in the header or a position counted from 0');
  }
  return { ...choices };
}

function decoderFor(encoding: unknown): TextDecoder {
  const refusal = invalid('encoding', encoding, "an encoding's label, such as 'latin1' or 'utf-16le'");
  if (typeof encoding !== 'string') throw refusal;
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw refusal;
  }
}

/** Checks the options of `readRatings` and fills in their defaults. */
export function readOptions(options: ReadOptions | undefined) {
  const given = knownOptions('readRatings', options, ['columns', 'encoding', 'dateOrder']);
  const { columns, encoding = 'utf-8', dateOrder } = given;
  return {
    choices: readColumnChoices(columns),
    decoder: decoderFor(encoding),
    dateOrder: dateOrder === undefined ? undefined : oneOf('dateOrder', dateOrder, DATE_ORDERS),
  };
}
