import { buildSite } from './site.js';

console.log(`The demo is in ${await buildSite()}`);
