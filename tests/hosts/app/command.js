import { results } from './on-server.js';

console.log(JSON.stringify(await results()));
