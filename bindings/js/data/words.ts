// Cuts a text into words without a dictionary. Intl.Segmenter has one, but it differs between hosts, and the same data
// must give the same model everywhere.

import { invalid } from '../errors.js';

const UNSPACED =
  /([\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+)/u;

/** The engine's `kWordHashes`, less one. */
const HASH_MASK = 2 ** 30 - 1;

/** FNV-1a. */
function hashOf(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash & HASH_MASK;
}

/** Where words have no spaces between them, each character and each pair of neighbours counts as one. */
function piecesOf(run: string): string[] {
  const characters = [...run];
  return [...characters, ...characters.slice(1).map((character, before) => characters[before] + character)];
}

/** The hashes of a text's distinct words, in order. Case, accents and the width of characters are ignored. */
export function wordsOf(text: unknown): number[] {
  if (typeof text !== 'string') throw invalid('the text', text, 'a string');
  const plain = text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');
  const words = (plain.match(/[\p{L}\p{N}\p{M}]+/gu) ?? []).flatMap((run) =>
    // Splitting on a group puts what it matched at the odd places.
    run.split(UNSPACED).flatMap((part, place) => (place % 2 ? piecesOf(part) : part || [])),
  );
  return [...new Set(words.map(hashOf))].sort((a, b) => a - b);
}
