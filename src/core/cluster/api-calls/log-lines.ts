import type { RowLabels } from '../../formats/measurements';
import { sum } from '../../model/collections';
import { parseGoDuration } from '../../model/time';
import { HTTP_PHRASES, httpFields } from '../api-servers/http-line';
import type { CallDetail } from './call-log';
import { callerInAgent, parseRequest } from './labels';

/** A call as the server's own log shows it. */
export interface LoggedCall extends CallDetail {
  labels: RowLabels;
  totalSec: number;
  auditId: string | null;
  /** Flow control let it through. Null on lines that do not say. */
  executed: boolean | null;
}

export const TRACE_PHRASES = ['(total time: '];
export const WEBHOOK_PHRASES = ['Call validating webhook', 'Call mutating webhook'];
export const CALL_PHRASES = [...HTTP_PHRASES, ...TRACE_PHRASES, ...WEBHOOK_PHRASES];

const TRACE_HEAD = /^Trace\[\d+\]: "(Get|List|Create|Update|Patch|Delete)(?: (\/[^"]*))?" /;
const TRACE_STEP = /^Trace\[\d+\]: +(---|\[)"([^"]+)".* (\d+)ms \([\d:.]+\)\]*$/;
const TRACE_METHODS: Record<string, string> = { Create: 'POST', Update: 'PUT' };

export function parseHttpLine(message: string): LoggedCall | null {
  const fields = httpFields(message);
  const request = parseRequest(fields.get('verb') ?? '', fields.get('URI') ?? '');
  const totalSec = parseGoDuration(fields.get('latency') ?? '');
  if (!request || totalSec === null) return null;
  const executionSec = parseGoDuration(fields.get('apf_execution_time') ?? '');
  return {
    ...request,
    totalSec,
    caller: callerInAgent(fields.get('userAgent') ?? ''),
    code: Number(fields.get('resp')) || null,
    parts: executionSec === null ? {} : { 'apf-queue-wait': Math.max(0, totalSec - executionSec) },
    auditId: fields.get('audit-ID') ?? null,
    executed: fields.has('apf_pl') ? executionSec !== null : null,
  };
}

/** Only a handler's Trace is a call. Storage and serializers write Traces of their own. */
export function parseTrace(message: string): LoggedCall | null {
  const [head = '', ...steps] = message.split(/\r?\n/);
  const [, name, oldUrl] = TRACE_HEAD.exec(head) ?? [];
  const totalSec = parseGoDuration(/\(total time: ([^)]{1,40})\)/.exec(head)?.[1] ?? '');
  if (name === undefined || totalSec === null) return null;
  const field = (key: string): string | undefined =>
    new RegExp(`[ ,]${key}:([^, ]*)`).exec(head)?.[1];
  const method = field('verb') ?? TRACE_METHODS[name] ?? name.toUpperCase();
  const request = parseRequest(method, field('url') ?? oldUrl ?? '');
  if (!request) return null;
  const agent = /[ ,]user-agent:(.{0,500}?)(?:,[a-z-]+:| \((?:\d|started))/.exec(head)?.[1] ?? '';
  return {
    ...request,
    totalSec,
    caller: callerInAgent(agent),
    code: null,
    parts: traceParts(steps),
    auditId: field('audit-id') ?? null,
    executed: null,
  };
}

/** Mutating webhooks run one after another, and validating ones side by side. */
function traceParts(lines: readonly string[]): Record<string, number> {
  const parts: Record<string, number> = {};
  for (const line of lines) {
    const [, , step, milliseconds] = TRACE_STEP.exec(line) ?? [];
    if (step === undefined) continue;
    const name = step.replace(/^Call (\w+) webhook$/, '$1-webhook');
    const [seconds, before] = [Number(milliseconds) / 1000, parts[name] ?? 0];
    parts[name] = name === 'mutating-webhook' ? before + seconds : Math.max(before, seconds);
  }
  return parts;
}

/** The time that the server's SLI does not count against it. */
export function excusedSec(parts: Record<string, number>): number {
  return sum(
    ['mutating-webhook', 'validating-webhook', 'apf-queue-wait'].map((p) => parts[p] ?? 0),
  );
}
