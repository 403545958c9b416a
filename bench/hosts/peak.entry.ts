// Preloaded into another program, to print its peak memory as its last line.
import { peakBytesOf } from './memory.js';

process.on('exit', () => console.log(peakBytesOf(process.pid)));
