// Reads what payload.py writes: length-prefixed JSON, followed by the bytes that it refers to.
const ARRAYS = { uint8: Uint8Array, float32: Float32Array, float64: Float64Array };

function splitOffJson(bytes, reviver) {
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const rest = bytes.subarray(4 + length);
  const text = new TextDecoder().decode(bytes.subarray(4, 4 + length));
  return [JSON.parse(text, reviver?.(rest)), rest];
}

/** The part that changes with every rerun, and the packed scene, which is empty if it was sent before. */
export function readHeader(bytes) {
  return splitOffJson(bytes);
}

export async function readScene(packed) {
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const withArrays = (rest) => (_, value) => {
    if (!value?.$array) return value;
    const [type, offset, length] = value.$array;
    return new ARRAYS[type](rest.buffer, rest.byteOffset + offset, length);
  };
  return splitOffJson(bytes, withArrays)[0];
}
