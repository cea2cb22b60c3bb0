import type { FormatInput, Head, Sink } from '../format';
import { readBootMarker } from '../journal/markers';
import { BareEntries } from './bare-entries';
import { Continuations } from './continuations';
import { Fragments } from './fragments';
import { separatingGlued } from './glued';
import { keepLine, visitLines, type PhysicalLine } from './lines';
import { nodeOfStaticPod, type Origin } from './origin';
import { Output } from './output';
import { QuotedEntries } from './quoted-entries';
import { Line, scanLine } from './scan';
import { hasText, isBlank } from './scan/bytes';

const SECTION = /^==== (START|END) logs for container (\S+) of pod ([^\s/]+)\/(\S+) ====/;

/** `isTaken` lets another reader have some of the lines. */
export async function readLog(
  input: FormatInput,
  sink: Sink,
  isTaken?: (line: PhysicalLine) => boolean,
): Promise<void> {
  const reader = new LogReader(input.head, sink);
  try {
    await visitLines(
      input,
      sink,
      separatingGlued(sink, (line) => {
        if (!isTaken?.(line)) reader.read(line);
      }),
    );
  } finally {
    reader.finish();
  }
}

class LogReader {
  private readonly line = new Line(false);
  private readonly continuations = new Continuations();
  private readonly quotedEntries = new QuotedEntries();
  private fragments: Fragments | undefined;
  /** The cut line began the last record, rather than continuing it. */
  private fragmentsBeginRecord = false;
  /** Whose log this part of a `kubectl cluster-info dump` is. */
  private section: Origin | undefined;

  private readonly output: Output;
  private readonly bareEntries: BareEntries;

  constructor(
    head: Head,
    private readonly sink: Sink,
  ) {
    this.output = new Output('log', head, sink);
    this.bareEntries = new BareEntries(head);
  }

  read(physical: PhysicalLine): void {
    const { line, output } = this;
    scanLine(line, physical.bytes, physical.start, physical.end);
    if (this.fragments) return this.readAmidFragments(physical, this.fragments);
    if (!line.isFragment && !line.isJournalEntry && isBlank(line.bytes, line.payload, line.end))
      return;

    this.quotedEntries.claim(line);
    this.bareEntries.claim(line);
    const continues = this.continuations.accepts(line);
    if (continues) {
      output.records.extend(physical.endOffset);
    } else {
      output.add(physical, line);
      this.continuations.begin(line);
      if (this.section) output.describe(this.section);
      if (hasText(line.bytes, line.payload, '==== ')) this.readSectionMark();
      if (hasText(line.bytes, line.payload, '-- ')) {
        readBootMarker(line.text(line.payload), physical.number, this.sink);
      }
    }
    if (line.isFragment) {
      this.fragments = new Fragments(physical, line);
      this.fragmentsBeginRecord = !continues;
    }
  }

  finish(): void {
    while (this.fragments) this.closeFragments(this.fragments);
    this.output.finish();
  }

  private readAmidFragments(physical: PhysicalLine, fragments: Fragments): void {
    const isPiece = this.line.stream === fragments.stream;
    if (isPiece) {
      fragments.add(physical, this.line);
      // Stored text cannot stand in for a record that began before the cut line.
      if (fragments.interleaved.length === 0 || !this.fragmentsBeginRecord) {
        this.output.records.extend(physical.endOffset);
      }
    } else {
      fragments.interleaved.push(keepLine(physical));
    }
    if ((isPiece && !this.line.isFragment) || fragments.isFull) this.closeFragments(fragments);
  }

  private closeFragments(fragments: Fragments): void {
    this.fragments = undefined;
    const text = this.fragmentsBeginRecord ? fragments.repairedText() : undefined;
    if (text !== undefined) {
      this.output.records.setText(text);
      this.continuations.close();
    }
    for (const physical of fragments.interleaved) this.read(physical);
  }

  private readSectionMark(): void {
    const [, edge, container, namespace, pod] =
      SECTION.exec(this.line.text(this.line.payload)) ?? [];
    if (!namespace || !pod) return;
    const node = nodeOfStaticPod(namespace, pod);
    this.section = edge === 'START' ? { node, namespace, pod, container } : undefined;
  }
}
