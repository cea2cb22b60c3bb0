import type { Format, Head } from '../format';
import { readBody, quotable } from './body';

const PAGE_START = /^(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*){0,4}<(?:!doctype html|html|head)[\s>]/i;
const TITLE = /<title[^>]{0,200}>([^<]{1,300})/i;
const SIGN_IN_TITLE = /\b(sign|log)[ -]?(in|on)\b/i;
const SIGN_IN_PAGE = /type=["']?password|accounts\.google\.com\/(v3\/signin|ServiceLogin)/i;
const ERROR_TITLE =
  /^(http |error ){0,2}[45]\d\d\b|^error$|\b(not found|forbidden|access denied|unauthorized|bad gateway|service unavailable|too many requests|just a moment)\b/i;
const PAGE_NAME = /\.x?html?(\.(gz|xz|zst))?$/i;
const DATA_NAME = /\.(tar|tgz|txz|gz|xz|zst|zip|log|txt|jsonl?|xml|ya?ml|journal)$/i;

/** A job's own reports are no problem. A page saved in place of a download is. */
export const html: Format = {
  name: 'html',
  recognises: (head) => PAGE_START.test(readBody(head).slice(0, 4096)),
  read({ head }, sink) {
    const problem = describeProblem(head);
    if (problem) sink.problem(problem);
    return Promise.resolve();
  },
};

function describeProblem({ path, text }: Head): string | undefined {
  const title = quotable(TITLE.exec(text)?.[1] ?? '');
  const named = title ? ` ("${title}")` : '';
  if (SIGN_IN_TITLE.test(title) || SIGN_IN_PAGE.test(text)) {
    return `It is an HTML sign-in page${named}, not the file. Sign in and download it again.`;
  }
  if (ERROR_TITLE.test(title)) {
    return `It is an HTML error page${named}, not the file. Download it again.`;
  }
  if (DATA_NAME.test(path) && !PAGE_NAME.test(path)) {
    return `It is an HTML page${named}, not what its name says. Download the raw file.`;
  }
  return undefined;
}
