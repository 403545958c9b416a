import * as single from 'latentrec';
import * as csv from 'latentrec/csv';
import { trainAll, VISITOR } from './scenario.js';

export default {
  async test(controller, { MODEL }) {
    const shipped = (await single.load(MODEL)).recommend(VISITOR);
    console.log(JSON.stringify({ shipped, single: await trainAll(single, csv) }));
  },
};
