// The engine starts lazily, so it is ready once it has trained the smallest possible model.
const start = performance.now();
const { train } = await import('latentrec');
await train([{ user: 1, item: 1 }], { algorithm: 'popular' });
console.log(performance.now() - start);
