// What threads-node.ts uses of Node. The whole of its types would let any file here use what a browser lacks.
declare module 'node:os' {
  export function availableParallelism(): number;
}
declare module 'node:worker_threads' {
  export class Worker {
    constructor(script: string, options: { eval: true; execArgv: string[] });
    on(event: 'message', listener: (data: unknown) => void): this;
    postMessage(message: unknown): void;
    terminate(): Promise<number>;
    unref(): void;
  }
}
