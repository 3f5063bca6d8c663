// Reads the bytes that offline/bundle.py writes as text, five letters for every four.
const LETTERS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%,()*+-;.=>?@^_`{|}~";
const DIGITS = new Uint8Array(128);
[...LETTERS].forEach((letter, digit) => (DIGITS[letter.charCodeAt(0)] = digit));

export function bytesOf(text) {
  const padding = (5 - (text.length % 5)) % 5;
  const letters = new TextEncoder().encode(text + "~".repeat(padding));
  const bytes = new DataView(new ArrayBuffer((letters.length / 5) * 4));
  for (let from = 0, to = 0; from < letters.length; to += 4) {
    let value = 0;
    for (let i = 0; i < 5; i++) value = value * 85 + DIGITS[letters[from++]];
    bytes.setUint32(to, value);
  }
  return new Uint8Array(bytes.buffer, 0, bytes.byteLength - padding);
}
