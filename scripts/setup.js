// Lets `npm start` and `npm test` work in a fresh clone: installs the dependencies if they are missing or out of date, then builds.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const changed = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changed('node_modules/.package-lock.json') < changed('package-lock.json')) {
  execSync('npm install --ignore-scripts --include=dev --no-audit --no-fund', {
    cwd: root,
    stdio: 'inherit',
  });
}
await import('./build.js');
