/* Runs Python away from the page, so that no loop can freeze it. */

const plainFetch = fetch;
let loaded = 0;

/** Counts bytes as they come. It also names WebAssembly's type, which some hosts do not. */
globalThis.fetch = async (address, options) => {
  const response = await plainFetch(address, options);
  if (!response.ok) throw new Error(`${address} gave ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, onward) {
      loaded += chunk.length;
      postMessage({ loaded });
      onward.enqueue(chunk);
    },
  });
  const headers = String(address).endsWith(".wasm") ? { "Content-Type": "application/wasm" } : {};
  return new Response(response.body.pipeThrough(counter), { headers });
};

async function start(indexURL) {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(`${indexURL}pyodide.js`),
    import(`${indexURL}pyodide.asm.js`),
  ]);
  const [pyodide, archive] = await Promise.all([
    loadPyodide({ indexURL, createPyodideModule }),
    fetch("python.zip").then((response) => response.arrayBuffer()),
  ]);
  pyodide.unpackArchive(archive, "zip");
  return pyodide.pyimport("gametree.teaching.site.requests").answer;
}

let answer = null;

// Requests and replies cross as JSON text, since Python would not take `null` for None.
globalThis.onmessage = async ({ data }) => {
  try {
    if (answer) return postMessage({ reply: JSON.parse(answer(JSON.stringify(data))) });
    answer = await start(data.pyodide);
    postMessage({ reply: {} });
  } catch (error) {
    postMessage({ failure: String(error) });
  }
};
