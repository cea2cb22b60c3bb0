/** Finds the line that an API server logs for each request, in every release. */
export const HTTP_PHRASES = ['httplog.go:', ' wrap.go:'];

const PAIR = /\b([\w-]{1,30})=(?:"([^"]*)"|(\S*))/g;
const UNSTRUCTURED = /^([A-Z]+) (\/\S*): \((\S+)\) (\d{3})/;
const CLIENT_AT_END = / \[([^[\]]{0,500}) (\S{1,60}:\d+)\]$/;

/** The fields of such a line, under the names that current releases give them. */
export function httpFields(message: string): Map<string, string> {
  const [, verb, uri = '', latency = '', resp = ''] = UNSTRUCTURED.exec(message) ?? [];
  if (verb === undefined) {
    return new Map(
      Array.from(message.matchAll(PAIR), ([, key = '', quoted, bare = '']) => [
        key === 'UserAgent' ? 'userAgent' : key,
        quoted ?? bare,
      ]),
    );
  }
  const tail = message
    .trimEnd()
    .slice(-600)
    .replace(/ \[\[([^[\]]*)\] /, ' [$1 ');
  const [, userAgent = '', srcIP = ''] = CLIENT_AT_END.exec(tail) ?? [];
  return new Map(Object.entries({ verb, URI: uri, latency, resp, userAgent, srcIP }));
}
