import { fileURLToPath } from 'node:url';

/** A path from the package's root, which is two folders above the bundles in bench/build. */
export const inPackage = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
