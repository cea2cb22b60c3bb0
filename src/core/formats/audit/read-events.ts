import type { Block } from '../../artifacts/artifact';
import type { FormatInput, Sink } from '../format';
import { BatchWriter } from './batch-writer';
import { NEWLINE } from './json-bytes';
import { LineParser, type EventParser } from './line-parser';
import { auditOrigin } from './origin';
import type { ParserClass } from './recognise';
import { LineSplitter } from './split-lines';

/** Only JSON lines go through the scanner: the other shapes are rare and small. */
export async function readEvents(
  Parser: ParserClass,
  input: FormatInput,
  sink: Sink,
): Promise<void> {
  const writer = new BatchWriter(sink, auditOrigin(input.head.path), input.isCompressed);
  const parser = new Parser(writer);
  const splitter = new LineSplitter();
  try {
    for await (const block of input.lines(writer.input)) {
      if (parser instanceof LineParser) scanBlock(block, writer, parser, splitter);
      else for (const line of splitter.split(block)) parser.push(line);
    }
  } finally {
    // A file that breaks off keeps the records that came before.
    parser.end();
    writer.close();
    sink.countLines(splitter.lineEnds);
  }
}

function scanBlock(
  { bytes, offset }: Block,
  writer: BatchWriter,
  parser: EventParser,
  splitter: LineSplitter,
): void {
  const parseLineAt = (start: number): number => {
    const [line] = splitter.split({ bytes: bytes.subarray(start), offset: offset + start });
    parser.push(line!);
    return line!.bytes.length + 1;
  };
  for (let start = 0; start < bytes.length;) {
    const size = bytes.subarray(start, start + writer.input.length).lastIndexOf(NEWLINE) + 1;
    // As a rule the block was read into the scanner's memory.
    if (bytes.buffer !== writer.input.buffer) bytes.copy(writer.input, 0, start, start + size);
    let at = 0;
    while (at < size) {
      const scanned = writer.scan(at, size, splitter.lineEnds + 1, offset + start);
      splitter.lineEnds += scanned.lines;
      at = scanned.at;
      if (at < size) at += parseLineAt(start + at);
    }
    // With no line end in reach, this is the last line or one too long for the scanner.
    start += size > 0 ? size : parseLineAt(start);
  }
}
