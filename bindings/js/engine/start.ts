/** The part of a module that bindings/host.cpp gives every engine. */
interface Probed {
  _vectorProbe(rounds: number): number;
}

/** What a correct host returns. No step of it rounds. */
const PROBE = { rounds: 6, result: -1272.609375 };

/** Joins a compiled engine to Emscripten's glue for it, and checks that the host runs it correctly. */
export async function instantiate<Module extends Probed>(
  glue: (settings: object) => Promise<Module>,
  compiled: WebAssembly.Module,
  settings?: object,
): Promise<Module> {
  const module = await new Promise<Module>((resolve, reject) => {
    // The glue has no way to hear of a failure here, so that goes straight to `reject`.
    const instantiateWasm = (imports: WebAssembly.Imports, receive: (...both: unknown[]) => void) =>
      WebAssembly.instantiate(compiled, imports)
        .then((instance) => receive(instance, compiled))
        .catch(reject);
    glue({ ...settings, instantiateWasm }).then(resolve, reject);
  }).catch((cause) => {
    throw new Error(`latentrec could not start its engine. The host said: ${String(cause)}`, { cause });
  });
  if (module._vectorProbe(PROBE.rounds) !== PROBE.result) {
    throw new Error(
      'latentrec will not run here, because this host computes WebAssembly SIMD wrongly, as iOS 16.4 and 16.5 are reported to. Update the browser or the system.',
    );
  }
  return module;
}

/** Starts on first use. A start that fails is tried again by the next call. */
export function lazily<Module>(start: () => Promise<Module>): () => Promise<Module> {
  let started: Promise<Module> | undefined;
  return () =>
    (started ??= start().catch((error) => {
      started = undefined;
      throw error;
    }));
}
