import { journalFormats } from '../../../src/core/formats/journal';
import { logFormats } from '../../../src/core/formats/log';
import { toIso } from '../../../src/core/model/time';

/** Reads bytes in memory as a journal or a log, and returns all that the reader told its sink. */
export async function read(content: string | Buffer, path = 'a.log', blockSize = Infinity) {
  const bytes = Buffer.from(content);
  const headBytes = bytes.subarray(0, 65_536);
  const head = {
    path,
    bytes: headBytes,
    text: headBytes.toString().replace(/^\ufeff/, ''),
    complete: bytes.length <= 65_536,
  };
  const format = [...journalFormats, ...logFormats].find((each) => each.recognises(head));
  const rows = [];
  const filled = {};
  const told = { skipped: [], problems: [], documents: [], dates: [], zones: [], lineEnds: 0 };

  async function* lines() {
    for (let offset = 0; offset < bytes.length;) {
      const end =
        bytes.indexOf('\n', Math.min(bytes.length, offset + blockSize)) + 1 || bytes.length;
      const block = Buffer.from(bytes.subarray(offset, end));
      yield { bytes: block, offset };
      // As the real source does, reuse the memory.
      block.fill('?');
      offset = end;
    }
  }
  const writer = {
    add: (line, offset, length, time, flags) =>
      rows.push({ line, offset, end: offset + length, time, flags }),
    extend: (end) => (rows.at(-1).end = end),
    setEntry: () => undefined,
    column: (field) => ({ set: (value) => value && (rows.at(-1)[field] = value) }),
    setText: (text) => (rows.at(-1).text = text),
    fill: (field, value) => (filled[field] = value),
  };
  await format.read(
    { head, lines, chunks: lines },
    {
      records: () => writer,
      document: (kind, line, data) => told.documents.push({ kind: kind.name, line, data }),
      countLines: (count) => (told.lineEnds = count),
      skipLine: (line, cause) => told.skipped.push({ line, cause }),
      problem: (message) => told.problems.push(message),
      noteDate: (time) => told.dates.push(toIso(time)),
      noteZone: (minutes) => told.zones.push(minutes),
    },
  );
  const records = rows.map(({ offset, end, text, ...row }) => ({
    ...filled,
    ...row,
    iso: Number.isNaN(row.time) ? null : toIso(row.time),
    ...format.decode(text ?? bytes.toString('utf8', offset, end)),
  }));
  return { format: format.name, records, ...told };
}

export async function readLine(line: string) {
  return (await read(`${line}\n`)).records[0];
}
