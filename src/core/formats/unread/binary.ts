import type { Format, Head } from '../format';

const MAGIC = ['\x7fELF', '\x89PNG', '%PDF-', 'SQLite format 3\0'];
/** systemd's binary journal and its export format, whose fields may be binary. */
const JOURNAL = /^LPKSHHRH|^__(CURSOR|REALTIME_TIMESTAMP)=/m;
/** A crash leaves a few of these in a text file. */
const FORGIVEN_NUL_RUNS = 4;

export const binary: Format = {
  name: 'binary',
  recognises(head) {
    const start = head.bytes.toString('latin1', 0, 16);
    if (MAGIC.some((magic) => start.startsWith(magic))) return true;
    // Most files are settled by their first bytes, but garbage there may be followed by a log.
    return isNoise(head.text.slice(0, 1024)) && isNoise(head.text) && !isJournal(head);
  },
  read: () => Promise.resolve(),
};

function isJournal(head: Head): boolean {
  return JOURNAL.test(head.text.slice(0, 4096));
}

/** Text in a legacy encoding is also invalid UTF-8, but has no control characters. */
function isNoise(text: string): boolean {
  let counted = 0;
  let controls = -FORGIVEN_NUL_RUNS;
  let invalid = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === 0 && text.charCodeAt(index - 1) === 0) continue;
    counted++;
    if (code === 0xfffd) invalid++;
    else if (code < 7 || (code > 13 && code < 32 && code !== 27)) controls++;
  }
  return controls > counted * 0.02 && controls + invalid > counted * 0.15;
}
