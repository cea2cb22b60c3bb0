import { stringAt, valueAt } from '../../model/collections';
import type { Format, Head } from '../format';
import { readBody, parseJsonBody, quotable } from './body';

const XML_ERROR = /^(?:<\?xml[^>]{0,100}>\s*)?<Error(?: [^>]{0,200})?>\s*<Code>(\w{1,80})<\/Code>/;
const XML_MESSAGE = /<Message>([^<\n]{1,1000})/;
const TEXT_ERROR = /^(No such object: \S+|Anonymous caller does not have storage\.[^\n]+)$/;

/** What S3, Cloud Storage, Azure Blob Storage or GitHub sent in place of a file. */
export const errorReply: Format = {
  name: 'error-reply',
  recognises: (head) => errorIn(head) !== undefined,
  read({ head }, sink) {
    const error = quotable(errorIn(head) ?? '');
    sink.problem(`It is a server's error reply ("${error}"), not the file. Download it again.`);
    return Promise.resolve();
  },
};

function errorIn(head: Head): string | undefined {
  if (!head.complete || head.bytes.length > 8192) return undefined;
  const body = readBody(head).trimEnd();
  const code = XML_ERROR.exec(body)?.[1];
  if (code) return [code, XML_MESSAGE.exec(body)?.[1]].filter(Boolean).join(': ');
  if (TEXT_ERROR.test(body)) return body;
  const data = parseJsonBody(head);
  if (stringAt(data, 'documentation_url')) return stringAt(data, 'message');
  const status = valueAt(data, 'error', 'code');
  const message = stringAt(data, 'error', 'message');
  // A log entry with an error has a time and more beside it.
  const isReply = typeof status === 'number' && status >= 400 && Object.keys(data!).length === 1;
  return isReply && message ? `${status}: ${message}` : undefined;
}
