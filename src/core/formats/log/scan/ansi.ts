/* eslint-disable no-control-regex -- these are control sequences */
import { stripVTControlCharacters } from 'node:util';

/**
 * What logs hold and Node does not strip: Jenkins's hidden notes, titles and Buildkite's times,
 * journalctl's colours with colons, and an escape as rsyslog (#033) or pytest (#x1B) spells it.
 */
const UNKNOWN_TO_NODE =
  /\x1b\[8mha:[\w+/=]*|\x1b[\]_][^\x07\x1b\n]*(?:\x07|\x1b\\)|(?:\x1b|#033|#x1B)\[[\d;:]{0,64}[mK]/g;
/** Node also takes the byte 0x9b for an escape, and in bytes read as Latin-1 it is part of a letter. */
const ESCAPED = /\x1b[ -~]{0,80}/g;

/** An escape that begins no whole sequence goes too. */
export function stripAnsi(text: string): string {
  if (!text.includes('\x1b') && !text.includes('#')) return text;
  return text
    .replace(UNKNOWN_TO_NODE, '')
    .replace(ESCAPED, (codes) => stripVTControlCharacters(codes).replaceAll('\x1b', ''));
}
