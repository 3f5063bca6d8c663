// Reads what payload.py writes: length-prefixed JSON, followed by the bytes of its arrays. See arrays.py.
const GAP = -(2 ** 29);
const asArray = (Type) => (bytes) => new Type(bytes.buffer, bytes.byteOffset, bytes.length / Type.BYTES_PER_ELEMENT);

const FORMS = {
  uint8: asArray(Uint8Array),
  uint16: asArray(Uint16Array),
  float32: asArray(Float32Array),
  float64: asArray(Float64Array),

  rounded(bytes, origin, unit) {
    const count = bytes.length / 4;
    const values = new Float64Array(count);
    for (let i = 0, units = 0; i < count; i++) {
      const unsigned = bytes[i] | (bytes[count + i] << 8) | (bytes[2 * count + i] << 16) | (bytes[3 * count + i] << 24);
      units += (unsigned >>> 1) ^ -(unsigned & 1);
      values[i] = units === GAP ? NaN : origin + units * unit;
    }
    return values;
  },

  runs(bytes, columns, length) {
    const [pairs, codes] = [FORMS.uint16(bytes), new Uint8Array(length)];
    for (let i = 0, row = -columns; i < pairs.length; i += 2) {
      if (pairs[i] === 0) row += columns;
      codes.fill(pairs[i + 1], row + pairs[i], row + (pairs[i + 2] || columns));
    }
    return codes;
  },
};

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

export async function inflate(bytes) {
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** A scene, or whatever else was packed. */
export async function unpack(packed) {
  const arrays = new Map();
  const withArrays = (rest) => (_, value) => {
    if (!value?.$array) return value;
    const [form, offset, length, ...details] = value.$array;
    const key = String(value.$array);
    if (!arrays.has(key)) arrays.set(key, FORMS[form](rest.subarray(offset, offset + length), ...details));
    return arrays.get(key);
  };
  return splitOffJson(await inflate(packed), withArrays)[0];
}
