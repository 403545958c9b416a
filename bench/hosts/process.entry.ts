import { readFile } from 'node:fs/promises';
import { time } from '../measure/timing.js';
import { prepare, type Workload } from '../measure/workloads.js';
import { inPackage } from '../paths.js';
import { peakBytesOf } from './memory.js';

const workload = JSON.parse(process.argv[2]) as Workload;
const { first, warm } = await time(await prepare(workload, (path) => readFile(inPackage(path))));
console.log(JSON.stringify({ first, warm, peakBytes: peakBytesOf(process.pid) }));
