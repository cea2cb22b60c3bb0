/* eslint-disable no-control-regex -- these are control sequences */
import { stripVTControlCharacters } from 'node:util';

/** Jenkins's hidden notes, titles, Buildkite's times and journalctl's colours with colons. */
const UNKNOWN_TO_NODE =
  /\x1b(?:\[8mha:[\w+/=]*|[\]_][^\x07\x1b\n]*(?:\x07|\x1b\\)|\[[\d;:]{0,64}[mK])/g;
/** Where an escape cannot stand, rsyslog, `gh` and each writer of XML spell it in their own way. */
const SPELLED = /(?:#033|&?#x1[Bb];?|&#27;|\uFFFD|\^\[)\[[\d;:]{0,64}[mK]|\?\[\d[\d;]{0,20}m/g;
/** Node also takes the byte 0x9b for an escape, and in bytes read as Latin-1 it is part of a letter. */
const ESCAPED = /\x1b[ -~]{0,80}/g;

/** An escape that begins no whole sequence goes too. */
export function stripAnsi(text: string): string {
  if (!text.includes('\x1b') && !text.includes('[')) return text;
  return text
    .replace(SPELLED, '')
    .replace(UNKNOWN_TO_NODE, '')
    .replace(ESCAPED, (codes) => stripVTControlCharacters(codes).replaceAll('\x1b', ''));
}
