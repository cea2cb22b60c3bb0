import type { Block } from '../../../artifacts/artifact';
import type { Format, FormatInput, Head } from '../../format';
import { stripAnsi } from '../../log/scan/ansi';

const ESCAPE = 0x1b;

const plainHeads = new WeakMap<Head, Head>();

const strippedHeads = new WeakSet<Head>();

/** Offsets in such a file's stripped text do not lead to its bytes. */
export function hadColour(head: Head): boolean {
  return strippedHeads.has(head);
}

function strip(bytes: Buffer): Buffer {
  return Buffer.from(stripAnsi(bytes.toString('latin1')), 'latin1');
}

function plainHead(head: Head): Head {
  let plain = plainHeads.get(head);
  if (!plain) {
    const bytes = head.bytes.includes(ESCAPE) ? strip(head.bytes) : null;
    plain = bytes ? { ...head, bytes, text: bytes.toString() } : head;
    plainHeads.set(head, plain);
    if (bytes) strippedHeads.add(plain);
  }
  return plain;
}

function plainInput(input: FormatInput): FormatInput {
  const head = plainHead(input.head);
  if (head === input.head) return input;
  async function* lines(): AsyncIterable<Block> {
    let offset = 0;
    for await (const block of input.lines()) {
      const bytes = strip(block.bytes);
      yield { bytes, offset };
      offset += bytes.length;
    }
  }
  return { head, lines, chunks: lines };
}

/**
 * Lets a format read what `jq -C` or a colouring kubectl printed. Lines keep their numbers but
 * offsets move, so the format must store its records' text.
 */
export function ignoringColour(format: Format): Format {
  return {
    ...format,
    recognises: (head) => format.recognises(plainHead(head)),
    read: (input, sink) => format.read(plainInput(input), sink),
  };
}
