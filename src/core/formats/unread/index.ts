import type { Format } from '../format';
import { binary } from './binary';
import { credential } from './credential';
import { errorReply } from './error-reply';
import { html } from './html';

const empty: Format = {
  name: 'empty',
  recognises: (head) => head.complete && head.text.trim() === '',
  async read(input) {
    // A compressed file that is damaged from its start also looks empty. Reading it says so.
    for await (const block of input.chunks()) void block;
  },
};

/** Files that are listed but hold no records. */
export const unreadFormats: Format[] = [empty, binary, credential, errorReply, html];
