// Runs Python away from the page, which therefore never freezes. Its first message has Python's
// files, as gzip in base64. Each later one is a string for a Python function, which answers it.

/** @type {(request: string) => string} */
let answer;

/** @param {string} packed */
async function unpack(packed) {
  const zipped = await (await fetch(`data:;base64,${packed}`)).blob();
  return new Response(zipped.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
}

/** A worker that began as a data: address can import only from another such address.
 * @param {Blob} source */
async function importFrom(source) {
  return import(`data:text/javascript,${encodeURIComponent(await source.text())}`);
}

/** @param {{packed: Record<string, string>, entry: string}} setup */
async function start({ packed, entry }) {
  /** @type {Record<string, Blob>} */
  const files = {};
  for (const name in packed) files[name] = await unpack(packed[name]);
  postMessage({ progress: 0.3 });

  // Pyodide asks for its files by name, and gets them from the page.
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (address) =>
    new Response(files[String(address).split("/").pop() ?? ""], { headers });
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await importFrom(files["pyodide.mjs"]);
  const pyodide = await loadPyodide({
    indexURL: "file:///",
    createPyodideModule: (await importFrom(files["pyodide.asm.mjs"])).default,
  });
  postMessage({ progress: 0.7 });

  pyodide.unpackArchive(await files["pureregress.zip"].arrayBuffer(), "zip");
  answer = pyodide.runPython(entry);
  postMessage({ progress: 0.9 });
  return "{}";
}

self.onmessage = async ({ data }) => {
  try {
    postMessage({ reply: typeof data === "string" ? answer(data) : await start(data) });
  } catch (error) {
    postMessage({ failure: String(error).trim().split("\n").pop() });
  }
};
