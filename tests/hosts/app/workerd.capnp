using Workerd = import "/workerd/workerd.capnp";

const modules :List(Workerd.Worker.Module) = [
  (name = "workerd.js", esModule = embed "out/workerd/workerd.js"),
  (name = "engine.wasm", wasm = embed "out/workerd/engine.wasm"),
  (name = "serve.wasm", wasm = embed "out/workerd/serve.wasm"),
];
const bindings :List(Workerd.Worker.Binding) = [(name = "MODEL", data = embed "shipped.model")];

const config :Workerd.Config = (v8Flags = ["--wasm-max-mem-pages=2048"], services = [
  (name = "old", worker = (compatibilityDate = "2024-01-01", modules = .modules, bindings = .bindings)),
  (name = "middle", worker = (compatibilityDate = "2025-09-01", modules = .modules, bindings = .bindings)),
  (name = "recent", worker = (compatibilityDate = "2026-12-01", modules = .modules, bindings = .bindings)),
]);
