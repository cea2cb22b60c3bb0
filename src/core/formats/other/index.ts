import { tryParseItem } from '../documents/syntax';
import { ignoringColour } from '../documents/syntax/colour';
import { jsonItemsIn, readOpening } from '../documents/syntax/opening';
import type { Format, Head } from '../format';

const LOG_KEY = /"(?:msg|message|log|MESSAGE)": ?"/;
/** A line after the first that starts another value, or is not JSON. */
const SECOND_VALUE = /\n[^\s\]}]/;
const PROMPT_BELOW = /\n[^\n"]{0,100}[$#>] ?\r?\n?$/;
const TRAILING_COMMA = /,\s*[}\]]/;
const YAML_NAME = /\.ya?ml(?:\.gz)?$/;

function isJsonDocument(head: Head, text: string): boolean {
  const body = text.replace(PROMPT_BELOW, '').trim();
  if (SECOND_VALUE.test(body)) return /^\{\s*\n\s+"(?:apiVersion|kind)"/.test(body);
  // A log of one line is a whole document too.
  return body.includes('\n') || !head.complete || body.startsWith('[') || !LOG_KEY.test(body);
}

/** Console text such as `error: no route` is YAML by accident, so it takes more than syntax. */
function isYamlDocument(head: Head, text: string): boolean {
  return YAML_NAME.test(head.path) || /^(?:---\s*\n)?apiVersion: /.test(text);
}

/** A whole JSON or YAML document that no rule reads. It is only listed. */
const otherFormat: Format = {
  name: 'other',
  recognises(head) {
    const opening = readOpening(head);
    if (!opening) return YAML_NAME.test(head.path) && /^[\w"'.-]+:\s/.test(head.text);
    if (opening.isDated) return false;
    return (opening.syntax === 'json' ? isJsonDocument : isYamlDocument)(head, opening.text);
  },
  read({ head }, sink) {
    // Such a file may be one that a format above could not recognise.
    const items = TRAILING_COMMA.test(head.text) ? jsonItemsIn(head) : [];
    if (items.some((text) => tryParseItem({ syntax: 'json', text }) === undefined)) {
      sink.problem('It is not valid JSON, so it was not read. Look for a comma before a } or ].');
    }
    return Promise.resolve();
  },
};

export const otherFormats: Format[] = [ignoringColour(otherFormat)];
