import { signal } from '@preact/signals';
import { update } from 'idb-keyval';
import { version } from 'latentrec/package.json';
import type { Settings, Trained } from '../training/types.js';

/** All that decides what a run learns. */
export interface Recipe {
  settings: Settings;
  usesGenres?: boolean;
}

export interface Run extends Recipe, Partial<Trained> {
  number: number;
  file: Blob;
  options: Trained['options'];
  /** The name of the file, for a model that was loaded and not trained here. */
  loadedFrom?: string;
}

const KEY = 'latentrec-demo:runs';

export const runs = signal<Run[]>([]);

/** False once the browser has refused to store the runs. They then last until the page is left. */
export const runsAreKept = signal(true);

/** Changes the stored runs, which other tabs share, and shows the result. */
export async function changeRuns(change: (runs: Run[]) => Run[]): Promise<void> {
  let changed: Run[] | undefined;
  const rewrite = (kept?: { version: string; runs: Run[] }) => {
    // Another release's figures could not be compared with new ones, nor given by their code.
    changed = change(kept?.version === version ? kept.runs : []);
    return { version, runs: changed };
  };
  try {
    if (runsAreKept.value) await update(KEY, rewrite);
  } catch {
    runsAreKept.value = false;
  }
  runs.value = changed ?? change(runs.value);
}
