import type { TextRange } from '../../model/places';
import type { Command } from './shell/flow';
import { tracedText } from './shell/tree';
import type { Extent } from './traced';

/** Turns places in a script into lines and columns of the file that holds it. */
export class Placement {
  readonly lines: string[];
  private readonly starts = [0];

  constructor(source: string) {
    this.lines = source.split('\n');
    for (const line of this.lines) this.starts.push(this.starts.at(-1)! + line.length + 1);
  }

  toRange({ from, to }: Extent): TextRange {
    const [line, endLine] = [this.lineAt(from), this.lineAt(to)];
    const column = (offset: number, row: number): number => offset - this.starts[row - 1]! + 1;
    return { line, column: column(from, line), endLine, endColumn: column(to, endLine) };
  }

  /** The command's first line or, if another file defines it, the call that leads there. */
  locate({ node, callers }: Command): TextRange | null {
    for (const each of [node, ...callers.toReversed()]) {
      const origins = tracedText(each).origins.filter((origin) => origin !== null);
      const from = origins[0]?.from;
      if (from === undefined) continue;
      const lineEnd = this.starts[this.lineAt(from)]! - 1;
      const to = origins.reduce(
        (end, origin) => (origin.to <= lineEnd ? Math.max(end, origin.to) : end),
        from,
      );
      return this.toRange({ from, to });
    }
    return null;
  }

  lineStart(line: number): number {
    return this.starts[line - 1]!;
  }

  private lineAt(offset: number): number {
    return this.starts.findIndex((start) => start > offset);
  }
}
