// Undoes what packing.py does.

/** The text of an element that holds gzip in base 64. */
function unzipped(id) {
  const zipped = new Blob([bytesOf(document.getElementById(id).textContent)]).stream();
  return new Response(zipped.pipeThrough(new DecompressionStream("gzip"))).text();
}

function bytesOf(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
}

function fromHalf(bits) {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return NaN;
  const size = exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  return bits >> 15 ? -size : size;
}

/** Turns each packed array back into numbers, as JSON.parse meets it. */
function unpacked(_, value) {
  if (value?.halves === undefined) return value;
  const halves = new Uint16Array(bytesOf(value.halves).buffer);
  const numbers = Float32Array.from(halves, (bits) => fromHalf(bits) * value.scale);
  if (value.shape.length === 1) return numbers;
  const [rows, columns] = value.shape;
  return Array.from({ length: rows }, (_, row) => numbers.subarray(row * columns, (row + 1) * columns));
}
