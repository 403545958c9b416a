import { spawnSync, type SpawnSyncOptions } from 'node:child_process';

/** Runs a program to its end, and returns the JSON that it printed. */
export function runForJson<Printed>(program: string, given: string[], options?: SpawnSyncOptions): Printed {
  const child = spawnSync(program, given, { ...options, encoding: 'utf8', maxBuffer: Infinity });
  if (child.status === 0) return JSON.parse(child.stdout) as Printed;
  const reason = child.stderr?.match(/^[\w.]*Error\b.*/m)?.[0] ?? child.stderr?.slice(-300);
  throw reason || !child.error ? new Error(`exit ${child.signal ?? child.status}: ${reason}`) : child.error;
}
