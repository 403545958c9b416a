import { threaded, unavailable } from './threaded.js';

interface TrustedTypes {
  createPolicy(name: string, rules: { createScriptURL(url: string): string }): typeof rules;
}

let address: string | undefined;

/** Under Trusted Types, a worker's address must come from a policy. */
function trusted(url: string): string {
  const { trustedTypes } = globalThis as { trustedTypes?: TrustedTypes };
  try {
    return (
      trustedTypes?.createPolicy('latentrec', { createScriptURL: () => url }).createScriptURL(url) ?? url
    );
  } catch {
    // The page does not list this policy. It may still take a plain address.
    return url;
  }
}

/** A thread starts from a Blob, so that no bundler has a file to find. */
function spawn(script: string, name: string): Worker {
  address ??= trusted(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })));
  try {
    return new Worker(address, { name });
  } catch (cause) {
    throw unavailable(
      `this page may not start a worker (${String(cause)}). In its Content Security Policy, worker-src must allow blob:, and trusted-types must allow latentrec.`,
      { cause },
    );
  }
}

export * from './common.js';
export type { ThreadOptions } from './threaded.js';
export const { train, load, fromFactors, evaluate, crossValidate, tune } = threaded({
  cores: () => navigator.hardwareConcurrency,
  spawn,
});
