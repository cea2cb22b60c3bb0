import { Console } from 'node:console';
import { appendFileSync } from 'node:fs';
import { Writable } from 'node:stream';

/** Replaces `console` in the suite: the extension host's own is lost among the workbench's noise. */
export const console = new Console(
  new Writable({
    write(chunk, _encoding, done) {
      appendFileSync(process.env.INQUEST_TEST_REPORT!, chunk);
      done();
    },
  }),
);
