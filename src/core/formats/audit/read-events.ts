import type { FormatInput, Sink } from '../format';
import { columnsOf, EVENT_FIELDS } from './event';
import { originOf } from './origin';
import type { ParserClass } from './recognise';
import { LineSplitter } from './split-lines';

/** Reads the rare, small shapes of an audit log, one parsed event at a time. */
export async function readEvents(
  Parser: ParserClass,
  input: FormatInput,
  sink: Sink,
): Promise<void> {
  const writer = sink.records('audit');
  const origin = originOf(input.head.path);
  writer.fill('node', origin.node);
  writer.fill('server', origin.server);
  const parser = new Parser({
    skipLine: (line, cause) => sink.skipLine(line, cause),
    found({ event, line, offset, length, text, node }) {
      const columns = columnsOf(event);
      writer.add(line, offset, length, columns.time, columns.flags);
      writer.setCode(columns.code);
      writer.setDuration(columns.duration);
      for (const field of EVENT_FIELDS) writer.column(field).set(columns.text[field]);
      if (node !== undefined) writer.column('node').set(node);
      if (text !== undefined) writer.setText(text);
    },
  });
  const splitter = new LineSplitter();
  for await (const block of input.lines()) {
    for (const line of splitter.split(block)) parser.push(line);
  }
  parser.end();
  sink.countLines(splitter.lineEnds);
}
