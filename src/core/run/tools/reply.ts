import { mapText } from '../../model/map-text';
import { guard } from '../../model/secrets';
import { formatCount } from '../../model/text';
import { Disguise } from './disguise';
import type { Answer } from './tool';

/** Under 20 kB also once the reply is itself a string in a JSON message. */
const PAGE_BYTES = 18_500;
const HEAD_BYTES = 6000;
const ENTRY_BYTES = 12_000;
/** These fields hold the caller's own paths, which it must be able to open. */
const CALLERS_OWN = /^(?:run|source)$/;

/** One page of an answer as JSON: masked, within the limit, and saying how to go on. */
export function writeReply(tool: string, answer: Answer, offset = 0): string {
  const { head, hint, disguise = Disguise.NONE } = answer;
  const entries = answer.total === undefined ? answer.entries.slice(offset) : answer.entries;
  const reply: Record<string, unknown> = offset === 0 ? prepare(head, disguise, HEAD_BYTES) : {};
  let room = PAGE_BYTES - wireBytes(reply);
  let end = offset;
  for (const entry of entries) {
    const value = prepare(entry.value, entry.disguise ?? disguise, ENTRY_BYTES);
    room -= wireBytes(value);
    if (room < 0) break;
    ((reply[entry.list] ??= []) as object[]).push(value);
    end++;
  }
  const total = answer.total ?? answer.entries.length;
  if (end < total) {
    const advice = `${formatCount(total - end)} more. Call ${tool} again with offset ${end}.`;
    reply.more = { offset: end, advice };
  }
  if (offset > 0 && offset >= total)
    reply.hint = `The offset is past the last of ${total} entries.`;
  else if (offset === 0) reply.hint = hint;
  return JSON.stringify(reply);
}

function prepare(value: object, { hide }: Disguise, bytes: number): Record<string, unknown> {
  const shared = (data: unknown, key = ''): unknown => {
    if (typeof data === 'string') return CALLERS_OWN.test(key) ? data : hide(data);
    if (Array.isArray(data)) return data.map((item) => shared(item));
    if (typeof data !== 'object' || data === null) return data;
    return Object.fromEntries(
      Object.entries(data).map(([name, item]) => [hide(name), shared(item, name)]),
    );
  };
  const whole = shared(guard(value)) as Record<string, unknown>;
  let fitted = whole;
  for (let length = 4000; wireBytes(fitted) > bytes && length >= 250; length /= 2) {
    fitted = mapText(whole, (text) => (text.length > length ? `${text.slice(0, length)}…` : text));
  }
  if (wireBytes(fitted) <= bytes) return fitted;
  // Quoting can make four bytes of a character.
  return { quoted: `${JSON.stringify(whole).slice(0, bytes / 5)}…` };
}

function wireBytes(value: object): number {
  return Buffer.byteLength(JSON.stringify(JSON.stringify(value)));
}
