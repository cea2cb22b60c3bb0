import { gzip, xz } from '../../support/archives';

type Form = (text: string) => string | Buffer;

const crlf = (text: string) => text.replaceAll('\n', '\r\n');
const utf16 = (text: string) => Buffer.from(`\uFEFF${crlf(text)}`, 'utf16le');
const above = (banner: string) => (text: string) => banner + text;
const inTwo = (compress: (bytes: Buffer) => Buffer) => (text: string) => {
  const bytes = Buffer.from(text);
  const middle = bytes.length >> 1;
  return Buffer.concat([compress(bytes.subarray(0, middle)), compress(bytes.subarray(middle))]);
};

/** Ways to save a file that change nothing in it. */
export const FORMS: Record<string, Form> = {
  'a BOM': above('\uFEFF'),
  CRLF: crlf,
  'CR alone': (text) => text.replaceAll('\n', '\r'),
  'UTF-16': utf16,
  'big-endian UTF-16': (text) => utf16(text).swap16(),
  colour: (text) => text.replace(/.+/g, '\x1b[32m$&\x1b[0m'),
  'a banner': above('Collected by the nightly job\n============================\n\n'),
  'a shell prompt': above('core@worker-1:~/logs$ cat saved\n'),
  'a bracketed prompt': above('[core@worker-1 ~]$ cat saved\n'),
  'a PowerShell prompt': (text) => utf16(`PS C:\\Users\\dev> kubectl get all -o json\n${text}`),
  'a prompt above and below': (text) => `$ cat saved\n${text.trimEnd()}\n$ \n`,
  'blank lines around': (text) => `\n\n${text}\n\n`,
  'leading NULs': above('\0'.repeat(300_001)),
  'no last line end': (text) => text.trimEnd(),
  'concatenated gzip': inTwo(gzip),
  'concatenated xz': inTwo(xz),
};

/** What the forms add, which in a plain log are lines like any other. */
export const ADDED_LINE = /^(?:Collected by|=+$|\[?core@|PS C:|\$)/;
