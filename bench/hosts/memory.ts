import { existsSync, readFileSync } from 'node:fs';

/** A process's peak resident size, which only Linux tells. `maxRSS` would count the parent's memory too. */
export function peakBytesOf(pid: number) {
  const path = `/proc/${pid}/status`;
  return existsSync(path) ? 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(path, 'utf8'))?.[1] ?? 0) : 0;
}
