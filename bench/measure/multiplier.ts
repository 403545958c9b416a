import createAssembler from 'wabt';
import { time } from './timing.js';

/** More chains than the processor can have in flight, and few enough to stay in registers. */
const CHAINS = 12;
const ROUNDS = 1_000_000;

const each = (line: (chain: number) => string) =>
  Array.from({ length: CHAINS }, (_, chain) => line(chain)).join('\n');

const PROBE = `(module (memory 1)
  (func (export "multiply") (param $rounds i32) (param $one f32) (local $factor v128)
    ${each((chain) => `(local $value${chain} v128)`)}
    (local.set $factor (f32x4.splat (local.get $one)))
    ${each((chain) => `(local.set $value${chain} (v128.load (i32.const ${16 * chain})))`)}
    (loop $round
      ${each((chain) => `(local.set $value${chain} (f32x4.mul (local.get $value${chain}) (local.get $factor)))`)}
      (br_if $round (local.tee $rounds (i32.sub (local.get $rounds) (i32.const 1)))))
    ${each((chain) => `(v128.store (i32.const ${16 * chain}) (local.get $value${chain}))`)}))`;

/** How many 128-bit multiplications WebAssembly can do in a millisecond on one core, when it does nothing else. */
export async function peakMultiplications(): Promise<number> {
  const { buffer } = (await createAssembler()).parseWat('probe', PROBE).toBinary({});
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(buffer)));
  const multiply = exports.multiply as (rounds: number, one: number) => void;
  return (CHAINS * ROUNDS) / (await time(() => multiply(ROUNDS, 1))).warm;
}
