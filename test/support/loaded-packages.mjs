// Finds out which packages a Node process imports, on any of its threads.
import { readFileSync } from "node:fs";

export const OCR_AND_PDF = /ocr|onnx|pdf|canvas|zxing/;

/** The Node flag that makes a process write down each module that it imports. */
export function recordingLoads(log) {
  const script = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
  const hooks = `
    import { appendFileSync } from "node:fs";
    export function load(url, context, next) {
      appendFileSync(${JSON.stringify(log)}, url + "\\n");
      return next(url, context);
    }`;
  // The hooks do not see what is loaded with `require`.
  const register = `
    import { appendFileSync } from "node:fs";
    import Module, { register } from "node:module";
    register(${JSON.stringify(script(hooks))});
    process.on("exit", () =>
      appendFileSync(${JSON.stringify(log)}, Object.keys(Module._cache).join("\\n") + "\\n"),
    );`;
  return `--import=${script(register)}`;
}

export function loadedPackages(log) {
  const paths = readFileSync(log, "utf8").matchAll(/.*node_modules\/((?:@[^/]+\/)?[^/]+)/g);
  return [...new Set([...paths].map(([, name]) => name))].sort();
}
