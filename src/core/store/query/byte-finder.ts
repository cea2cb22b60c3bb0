/** The offset of the first match at or after `from`, or -1. */
export type ByteFinder = (bytes: Buffer, from: number) => number;

const LOWER = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte >= 65 && byte <= 90 ? byte + 32 : byte,
);

/** Horspool's search for ASCII text. Making a string for a regular expression would cost more. */
export function byteFinder(text: string, ignoreCase: boolean): ByteFinder {
  if (!ignoreCase) return (bytes, from) => bytes.indexOf(text, from);
  const needle = Uint8Array.from(Buffer.from(text.toLowerCase()));
  const last = needle.length - 1;
  const skips = Int32Array.from(LOWER, (byte) => last - needle.subarray(0, last).lastIndexOf(byte));
  return (bytes, from) => {
    for (let end = from + last; end < bytes.length; end += skips[bytes[end]!]!) {
      let back = 0;
      while (back <= last && LOWER[bytes[end - back]!] === needle[last - back]) back++;
      if (back > last) return end - last;
    }
    return -1;
  };
}
