/** A stretch of the source file, as offsets. */
export interface Extent {
  from: number;
  to: number;
}

/**
 * Text whose characters each know where in the source file they were written, through Go's escapes
 * and the shell's variables. `null` is a character from elsewhere.
 */
export interface Traced {
  value: string;
  origins: (Extent | null)[];
}

/** Stands for a value that is only known when the script runs. */
export const UNKNOWN = '\uE000';

export function untraced(value: string): Traced {
  return { value, origins: new Array<null>(value.length).fill(null) };
}

/** Source text as it stands at `offset`, less carriage returns. */
export function verbatim(text: string, offset = 0): Traced {
  const origins: Extent[] = [];
  for (let at = 0; at < text.length; at++) {
    if (text[at] !== '\r') origins.push({ from: offset + at, to: offset + at + 1 });
  }
  return { value: text.replaceAll('\r', ''), origins };
}

export function slice({ value, origins }: Traced, from: number, to?: number): Traced {
  return { value: value.slice(from, to), origins: origins.slice(from, to) };
}

export function concat(parts: readonly Traced[], separator = ''): Traced {
  const gap = untraced(separator).origins;
  return {
    value: parts.map(({ value }) => value).join(separator),
    origins: parts.flatMap(({ origins }, index) => (index > 0 ? gap.concat(origins) : origins)),
  };
}

/** `pattern` must be global. */
export function replace(
  text: Traced,
  pattern: RegExp,
  by: (match: RegExpExecArray, matched: Traced) => Traced,
): Traced {
  const parts: Traced[] = [];
  let done = 0;
  for (const match of text.value.matchAll(pattern)) {
    const end = match.index + match[0].length;
    parts.push(slice(text, done, match.index), by(match, slice(text, match.index, end)));
    done = end;
  }
  return done === 0 ? text : concat([...parts, slice(text, done)]);
}

/** The first group of `pattern`, which needs the `d` flag. */
export function capture(text: Traced, pattern: RegExp): Traced | null {
  const [from, to] = pattern.exec(text.value)?.indices?.[1] ?? [];
  return from === undefined ? null : slice(text, from, to);
}

/** Null unless the text was written in one piece, and so can be replaced. */
export function sourceExtent({ origins }: Traced): Extent | null {
  const isWhole = origins.every(
    (origin, index) => origin && (index === 0 || origin.from === origins[index - 1]?.to),
  );
  return isWhole && origins[0] ? { from: origins[0].from, to: origins.at(-1)!.to } : null;
}
