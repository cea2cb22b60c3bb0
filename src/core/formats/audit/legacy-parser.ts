import { stripAnsi } from '../log/scan/ansi';
import type { AuditEvent } from './event';
import { parseJson } from './json-bytes';
import { NOT_AN_EVENT, type EventListener, type EventParser } from './line-parser';
import type { Line } from './split-lines';

const HEADER = /(\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d\d:\d\d)) AUDIT: (?=id=")/;
const PAIR = /([\w-]+)=("[^"\\]*(?:\\.[^"\\]*)*")(?: |\s*$)/gy;
const RESOURCE_PATH = /^\/(?:api|apis\/([^/]+))\/([^/]+)\/(?:watch\/)?(.+)/;
const MARK = ' AUDIT: id="';
const LONGEST_STAMP = '2026-03-10T09:00:00.000000000+00:00'.length;
const MAX_OPEN_REQUESTS = 10_000;

/** Reads `TIME AUDIT: id="…" method="…" …` as the event that the JSON format would have given. */
export class LegacyParser implements EventParser {
  /** Before stages existed, a response had a line of its own with only the request's id. */
  private readonly requests = new Map<string, AuditEvent>();

  constructor(private readonly listener: EventListener) {}

  push({ bytes, offset, number: line }: Line): void {
    const text = stripAnsi(bytes.toString());
    // A whole event may be glued to a cut one. Quotes are escaped in values, so none holds this.
    const last = text.lastIndexOf(MARK);
    const isGlued = last > text.indexOf(MARK);
    const event = this.parseEvent(isGlued ? text.slice(Math.max(0, last - LONGEST_STAMP)) : text);
    if (event && isGlued) this.listener.skipLine(line, NOT_AN_EVENT);
    if (event) {
      this.listener.found({
        event,
        line,
        offset,
        length: bytes.length,
        text: JSON.stringify(event),
      });
    } else if (/[^\s\0]/.test(text)) {
      this.listener.skipLine(line, NOT_AN_EVENT);
    }
  }

  end(): void {
    this.requests.clear();
  }

  private parseEvent(text: string): AuditEvent | undefined {
    const header = HEADER.exec(text);
    if (!header) return undefined;
    const pairs = parsePairs(text.slice(header.index + header[0].length));
    const { id = '', stage, uri, response } = pairs;
    if (response === undefined && (uri === undefined || stage !== undefined)) return undefined;
    const responseStatus = Number(response) > 0 ? { code: Number(response) } : undefined;
    if (uri === undefined) {
      const request = this.requests.get(id) ?? { auditID: id, timestamp: header[1] };
      this.requests.delete(id);
      return { ...request, stage: 'ResponseComplete', stageTimestamp: header[1], responseStatus };
    }
    const event = {
      apiVersion: 'audit.k8s.io/legacy',
      auditID: id,
      stage: stage ?? 'RequestReceived',
      requestURI: uri,
      verb: pairs.method?.toLowerCase(),
      user: { username: pairs.user, groups: parseJson(`[${pairs.groups ?? ''}]`) },
      impersonatedUser: pairs.as && pairs.as !== '<self>' ? { username: pairs.as } : undefined,
      sourceIPs: pairs.ip ? [pairs.ip] : undefined,
      userAgent: pairs['user-agent'],
      objectRef: parseObjectRef(uri),
      responseStatus,
      requestReceivedTimestamp: header[1],
    };
    if (stage === undefined) this.awaitResponse(id, event);
    return event;
  }

  private awaitResponse(id: string, event: AuditEvent): void {
    this.requests.set(id, event);
    if (this.requests.size <= MAX_OPEN_REQUESTS) return;
    const [oldest = ''] = this.requests.keys();
    this.requests.delete(oldest);
  }
}

function parsePairs(text: string): Record<string, string | undefined> {
  const pairs: Record<string, string> = {};
  for (const [, key = '', quoted = ''] of text.matchAll(PAIR)) {
    pairs[key] = String(parseJson(quoted) ?? quoted.slice(1, -1));
  }
  return pairs;
}

function parseObjectRef(uri: string): AuditEvent | undefined {
  const [, apiGroup, apiVersion, rest] = RESOURCE_PATH.exec(uri.split('?', 1)[0] ?? '') ?? [];
  if (rest === undefined) return undefined;
  const parts = rest.split('/');
  const namespace = parts[0] === 'namespaces' ? parts[1] : undefined;
  const isInside = namespace && parts[2] && !['status', 'finalize'].includes(parts[2]);
  const [resource, name, subresource] = isInside ? parts.slice(2) : parts;
  return { resource, namespace, name, apiGroup, apiVersion, subresource };
}
