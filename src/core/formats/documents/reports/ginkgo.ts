import { Flag, type Position } from '../../../model/records';
import { parseInstant } from '../../../model/time';
import type { ReportedCase, Stamp } from './suite';

const STAMP = / @ (\d\d)\/(\d\d)\/(\d\d) (\d\d:\d\d:\d\d(?:\.\d+)?)/;
const NODE_LINE = /^ *(> Enter|< Exit) \[(\w+)[^\n]*/gm;
const LOCATION = / - (\S+):(\d+) @ /;

/** The `@ 01/02/06 15:04:05.999` that ends a line of Ginkgo v2: month first, no zone. */
export function parseGinkgoStamp(line: string): Stamp | undefined {
  const [, month, day, year, clock] = STAMP.exec(line) ?? [];
  const time = clock ? parseInstant(`20${year}-${month}-${day}T${clock}`) : null;
  return time === null ? undefined : { time, flags: Flag.noZone };
}

/** What the Enter and Exit lines of a spec's timeline say of it. */
export function readGinkgoTimeline(
  text: string,
): Pick<ReportedCase, 'start' | 'end' | 'definedAt'> {
  let start: Stamp | undefined;
  let end: Stamp | undefined;
  let definedAt: Position | undefined;
  for (const [line, edge, node] of text.matchAll(NODE_LINE)) {
    if (edge === '< Exit') end = parseGinkgoStamp(line) ?? end;
    else start ??= parseGinkgoStamp(line);
    const location = node === 'It' ? LOCATION.exec(line) : null;
    if (location) definedAt ??= { file: location[1] ?? '', line: Number(location[2]) };
  }
  return { start, end, definedAt };
}
