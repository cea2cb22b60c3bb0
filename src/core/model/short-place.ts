import type { Position } from './records';

/** Every container's log has one of these names. */
const POD_LOG = /^(?:\d+|current|previous)(?:\.insecure)?\.log\b/;

/** The last part of a path in a run, with the container's name if it is a pod log. */
export function shortFileName(file: string): string {
  const parts = file.split(/[/!]/);
  const name = parts.pop() ?? file;
  const container = POD_LOG.test(name) ? parts.findLast((part) => part !== 'logs') : undefined;
  return container ? `${container}/${name}` : name;
}

/** `audit.log:12`. */
export function shortPosition({ file, line }: Position): string {
  return `${shortFileName(file)}:${line}`;
}

/** The nearest folder that tells a file from the others of its name, if there are any. */
export function tellingFolder(file: string, namesakes: readonly string[]): string | undefined {
  const inwards = (path: string): string[] => path.split(/[/!]/).reverse();
  const others = namesakes.filter((other) => other !== file).map(inwards);
  if (others.length === 0) return undefined;
  const folders = inwards(file);
  return (
    folders.find((part, depth) => others.every((other) => other[depth] !== part)) ??
    folders.find((part, depth) => others.some((other) => other[depth] !== part))
  );
}
