// Runs a test program that was built for wasm32-unknown-unknown: `node .ci/wasm.mjs FILE.wasm`.
// It runs every test in the file, and stops at the first that fails.
import { readFileSync } from "node:fs";

const module = new WebAssembly.Module(readFileSync(process.argv[2]));
const imports = WebAssembly.Module.imports(module).map((item) => `${item.module}.${item.name}`);
if (imports.length > 0) {
    throw new Error(`the program must import nothing, but imports ${imports.join(", ")}`);
}

const { main, memory } = new WebAssembly.Instance(module).exports;
try {
    process.exitCode = main(0, 0);
    console.log(`exit code ${process.exitCode}, with no imports`);
} catch (trap) {
    // With no imports it cannot print, but the test harness has kept the message in its memory.
    const text = Buffer.from(memory.buffer).toString("latin1");
    console.error(text.match(/thread '[ -~]*panicked at [\n -~]*/)?.[0] ?? "no panic message was found");
    throw trap;
}
