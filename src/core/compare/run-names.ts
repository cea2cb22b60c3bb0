/** The last part of each path, with as many folders as it takes to tell it from the others. */
export function distinctNames(paths: readonly string[]): string[] {
  const split = paths.map((path) => path.split(/[\\/]/).filter(Boolean));
  return split.map((parts, index) => {
    const others = split.filter((_, other) => paths[other] !== paths[index]);
    const tail = (of: string[], count: number): string => of.slice(-count).join('/');
    let count = 1;
    while (
      count < parts.length &&
      others.some((other) => tail(other, count) === tail(parts, count))
    )
      count++;
    return tail(parts, count);
  });
}
