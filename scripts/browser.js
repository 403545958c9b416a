import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const commands = ['chromium', 'chromium-browser', 'google-chrome'];

/**
 * The browser that CHROMIUM_PATH names, or else the first one on PATH.
 * A CHROMIUM_PATH that leads nowhere is an error, so that a typo does not pass for "no browser".
 * @returns {string | undefined}
 */
export function findChromium() {
  const { CHROMIUM_PATH: named, PATH = '' } = process.env;
  if (named) {
    if (!existsSync(named)) throw new Error(`CHROMIUM_PATH is ${named}, which does not exist.`);
    return named;
  }
  const folders = PATH.split(delimiter).filter(Boolean);
  return commands.flatMap((command) => folders.map((folder) => join(folder, command))).find(existsSync);
}
