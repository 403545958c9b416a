import { time } from '../measure/timing.js';
import { prepare, type Workload } from '../measure/workloads.js';

const { first, warm } = await time(await prepare(JSON.parse(process.argv[2]) as Workload));
console.log(JSON.stringify({ first, warm, peakBytes: process.resourceUsage().maxRSS * 1024 }));
