import { buildSite, serveFolder } from './site.js';

const { url } = await serveFolder(await buildSite(), Number(process.env.PORT || 8080));
console.log(`The demo is at ${url}`);
