import { algorithms, type Algorithm, type AlgorithmSpec, type OptionSpec } from '../algorithms.js';
import { readSeed } from '../data/fields.js';
import type { Option } from '../engine/types.js';
import { fraction, integerIn, invalid, isRecord, knownOptions, numberIn, oneOf } from '../errors.js';
import { limits } from '../limits.js';
import type { Progress } from '../types.js';
import type { ModelOptions } from './option-types.js';

const COMMON = ['algorithm', 'seed', 'scale', 'validation', 'onProgress', 'signal'];

/** The options of one training, checked. */
export interface Plan {
  algorithm: Algorithm;
  seed: number;
  scale?: [number, number];
  /** As the engine takes them. */
  options: Option[];
  userAttributes: unknown;
  itemAttributes: unknown;
  itemText: unknown;
  validation: unknown;
  onProgress?: (progress: Progress) => void;
}

export const specOf = (algorithm: Algorithm): AlgorithmSpec => algorithms[algorithm];

export const numeric = (name: string, number: number): Option => ({ name, number, choice: '' });

export function readAlgorithm(value: unknown): Algorithm {
  return oneOf('algorithm', value, Object.keys(algorithms) as Algorithm[]);
}

export function readScale(value: unknown): [number, number] | undefined {
  if (value === undefined) return undefined;
  const isEnd = (end: unknown): end is number => typeof end === 'number' && Math.abs(end) <= limits.magnitude;
  if (Array.isArray(value) && value.length === 2 && value.every(isEnd) && value[0] < value[1])
    return [value[0], value[1]];
  throw invalid('scale', value, '[min, max]: two numbers, the lower first');
}

export function readSignal(value: unknown): AbortSignal | undefined {
  if (value === undefined || (isRecord(value) && 'aborted' in value)) return value as AbortSignal | undefined;
  throw invalid('signal', value, 'an AbortSignal');
}

function toEngineOptions(name: string, spec: OptionSpec, value: unknown = spec.default): Option[] {
  if (value === undefined || spec.kind === 'attributes') return [];
  if (spec.kind === 'choice') return [{ name, number: 0, choice: String(oneOf(name, value, spec.choices)) }];
  const read = (label: string, given: unknown) =>
    (spec.kind === 'integer' ? integerIn : numberIn)(label, given, spec.min, spec.max);
  if (spec.kind !== 'rates') return [numeric(name, read(name, value))];
  if (!isRecord(value)) return spec.parts.map((part) => numeric(`${name}.${part}`, read(name, value)));
  knownOptions(name, value, spec.parts);
  const given = spec.parts.filter((part) => value[part] !== undefined);
  return given.map((part) => numeric(`${name}.${part}`, read(`${name}.${part}`, value[part])));
}

/** `others` are options that the caller reads itself. */
export function readPlan(given: unknown, others: readonly string[] = []): Plan {
  const algorithm = readAlgorithm(
    isRecord(given) && given.algorithm !== undefined ? given.algorithm : 'auto',
  );
  const specs = specOf(algorithm).options;
  const options = knownOptions(`The algorithm "${algorithm}"`, given, [
    ...Object.keys(specs),
    ...COMMON,
    ...others,
  ]);
  const { validation, onProgress, userAttributes, itemAttributes, itemText } = options;
  if (onProgress !== undefined && typeof onProgress !== 'function')
    throw invalid('onProgress', onProgress, 'a function');
  if (validation !== undefined && (typeof validation !== 'object' || validation === null))
    fraction('validation', validation);

  const seed = readSeed(options.seed);
  const scale = readScale(options.scale);
  const list = Object.entries(specs).flatMap(([name, spec]) => toEngineOptions(name, spec, options[name]));
  list.push(numeric('seed', seed));
  if (scale) list.push(numeric('scale.min', scale[0]), numeric('scale.max', scale[1]));
  return {
    algorithm,
    seed,
    scale,
    options: list,
    userAttributes,
    itemAttributes,
    itemText,
    validation,
    onProgress: onProgress as Plan['onProgress'],
  };
}

/** The options that train the same model again, from those that the engine ended up with. */
export function resolvedOptions({ algorithm, seed, scale }: Plan, list: Option[]): ModelOptions {
  const find = (name: string) => list.find((option) => option.name === name);
  const options: Record<string, unknown> = { algorithm };
  for (const [name, spec] of Object.entries(specOf(algorithm).options)) {
    if (spec.kind === 'choice') {
      options[name] = spec.choices.find((choice) => String(choice) === find(name)?.choice);
    } else if (spec.kind === 'rates') {
      const parts = spec.parts.map((part) => [part, find(`${name}.${part}`)?.number] as const);
      const first = parts[0][1];
      options[name] = parts.every(([, value]) => value === first)
        ? first
        : Object.freeze(Object.fromEntries(parts));
    } else {
      options[name] = find(name)?.number;
    }
  }
  const entries = Object.entries({ ...options, seed, scale: scale && Object.freeze(scale) });
  return Object.freeze(Object.fromEntries(entries.filter(([, value]) => value !== undefined)));
}

/**
 * What the caller chose, so that `retrain` can leave the rest to the data. Passing the `options` of a model that
 * had no numbers given chooses none either, and so gives the same file.
 */
export function optionsToRetrain(plan: Plan, used: ModelOptions, areAllDefaults: boolean): object {
  const { algorithm, options, validation } = plan;
  const given = resolvedOptions(plan, options);
  const isCopy = areAllDefaults && JSON.stringify(given) === JSON.stringify(used);
  const chosen = isCopy
    ? options.filter(
        ({ name, choice }) => choice !== '' || specOf(algorithm).options[name]?.default !== undefined,
      )
    : options;
  return {
    ...resolvedOptions(plan, chosen),
    validation: typeof validation === 'number' ? validation : undefined,
  };
}
