export const NEWLINE = 0x0a;
export const RETURN = 0x0d;
export const COMMA = 0x2c;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
export const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

/** Undefined when the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * Where the object that closes at `end` opens, or -1. It reads backwards, so that whatever comes
 * before the object, even half a string, cannot confuse it.
 */
export function startOfLastObject(bytes: Buffer, end: number): number {
  if (bytes[end - 1] !== CLOSE_BRACE) return -1;
  let depth = 0;
  let inString = false;
  for (let at = end - 1; at >= 0; at--) {
    const byte = bytes[at];
    if (byte === QUOTE && !isEscaped(bytes, at)) inString = !inString;
    else if (inString) continue;
    else if (byte === CLOSE_BRACE) depth++;
    else if (byte === OPEN_BRACE && --depth === 0) return at;
  }
  return -1;
}

function isEscaped(bytes: Buffer, at: number): boolean {
  let first = at;
  while (bytes[first - 1] === BACKSLASH) first--;
  return (at - first) % 2 === 1;
}
