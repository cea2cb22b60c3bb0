import { StringDecoder } from 'node:string_decoder';
import { SaxesParser } from 'saxes';
import type { FormatInput } from '../../format';

export type Attributes = Partial<Record<string, string>>;

export interface XmlListener {
  open(name: string, attributes: Attributes, line: number): void;
  /** `line` is where the text ends. Line ends that the file spells out arrive as `\r`. */
  addText(text: string, line: number): void;
  close(name: string, attributes: Attributes): void;
  damaged(cause: string, line: number): void;
}

/** Reports are full of these, and the parser reads on past them with nothing lost. */
const HARMLESS = /disallowed character|entity|outside of root|only one root|XML declaration/;
/** The parser would swallow everything up to the next semicolon, so it is given a stand-in. */
const BARE_AMPERSAND = /&(?!(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});)/g;
const STAND_IN = '\uFDD0';
/** Told apart from the file's own line ends, so that each line of a text can be found again. */
const SPELLED_BREAK = /(?:&#(?:x0*D|0*13);)?&#(?:x0*A|0*10);/gi;
const BREAK_STAND_IN = '\uFDD1';
const LONGEST_REFERENCE = '&#x10FFFF;'.length;

function restore(text: string): string {
  return text
    .replace(/\r(?=\n)/g, '')
    .replaceAll(STAND_IN, '&')
    .replaceAll(BREAK_STAND_IN, '\r');
}

function withStandIns(text: string): string {
  return text.replace(SPELLED_BREAK, BREAK_STAND_IN).replace(BARE_AMPERSAND, STAND_IN);
}

function restoreAll(attributes: Attributes): Attributes {
  for (const key in attributes) attributes[key] = restore(attributes[key] ?? '');
  return attributes;
}

/**
 * Streams XML from its root element, at `rootOffset` in the head's text. That leaves out any
 * DOCTYPE, so no entity is ever defined or expanded. Returns the number of the last line.
 */
export async function readXml(
  input: FormatInput,
  rootOffset: number,
  listener: XmlListener,
): Promise<number> {
  const linesAbove = input.head.text.slice(0, rootOffset).split('\n').length - 1;
  const parser = new SaxesParser();
  const line = (): number => parser.line + linesAbove;
  let tagLine = 0;
  // The parser has read one character past the name, which may be a line end.
  parser.on('opentagstart', () => (tagLine = line() - (parser.column === 0 ? 1 : 0)));
  parser.on('opentag', (tag) => listener.open(tag.name, restoreAll(tag.attributes), tagLine));
  parser.on('closetag', (tag) => listener.close(tag.name, tag.attributes));
  parser.on('text', (text) => listener.addText(restore(text), line()));
  parser.on('cdata', (text) => listener.addText(restore(text), line()));
  parser.on('error', ({ message }) => {
    if (!HARMLESS.test(message)) listener.damaged(message.replace(/^[\d:]+ |\.$/g, ''), line());
  });

  const decoder = new StringDecoder();
  let toSkip = rootOffset;
  let heldBack = '';
  for await (const { bytes } of input.chunks()) {
    const decoded = decoder.write(bytes);
    const text = heldBack + decoded.slice(toSkip);
    toSkip = Math.max(0, toSkip - decoded.length);
    const last = text.lastIndexOf('&');
    const end = last >= 0 && text.length - last < LONGEST_REFERENCE ? last : text.length;
    heldBack = text.slice(end);
    parser.write(withStandIns(text.slice(0, end)));
  }
  parser.write(withStandIns(heldBack));
  return line();
}
