import { shortFileName } from '../../../src/core/model/short-place';
import type { Tone } from '../../../src/core/model/charts';
import { Flag, type Row, type Source } from '../../../src/core/model/records';

export const SOURCE_ICONS: Record<Source, string> = {
  audit: 'arrow-swap',
  journal: 'book',
  event: 'bell',
  log: 'output',
};

/** An audit record's status code, or any other record's level. */
export function describeStatus(row: Row): { text: string; tone: Tone } {
  if (row.source === 'audit') {
    const code = row.code ?? 0;
    const tone = code >= 500 ? 'bad' : code === 429 ? 'warning' : 'neutral';
    return { text: code ? String(code) : '', tone };
  }
  const level = row.level ?? '';
  if (level === 'error' || level === 'fatal') return { text: level, tone: 'bad' };
  return level === 'warning' ? { text: 'warn', tone: 'warning' } : { text: level, tone: 'neutral' };
}

/** Who spoke, in a few characters. */
export function recordOrigin(row: Row): string {
  const { source, user, kind, name, unit, program, container, pod, file } = row;
  if (source === 'audit')
    return user?.replace(/^system:(serviceaccount:)?/, '') ?? shortFileName(file);
  if (source === 'event' && name) return kind ? `${kind.toLowerCase()}/${name}` : name;
  return unit ?? pod ?? container ?? program ?? shortFileName(file);
}

/** What the line does not say of its time. */
export function timeCaveats({ flags }: Row): string[] {
  return [
    flags & Flag.borrowedTime ? 'The line has no time of its own; this is its neighbour’s.' : '',
    flags & Flag.noYear ? 'The line gives no year.' : '',
    flags & Flag.noZone ? 'The line gives no zone.' : '',
  ].filter(Boolean);
}

/** Nested data as `a.b[0].c` and its text. At most `limit`, since a request body can be vast. */
export function flatten(data: unknown, limit: number): [string, string][] {
  const pairs: [string, string][] = [];
  const isLeaf = (value: unknown): boolean => typeof value !== 'object' || value === null;
  function visit(value: unknown, path: string): void {
    if (pairs.length >= limit) return;
    if (isLeaf(value)) pairs.push([path, String(value)]);
    else if (!Array.isArray(value)) {
      for (const [key, inner] of Object.entries(value as object))
        visit(inner, path ? `${path}.${key}` : key);
    } else if (value.every(isLeaf)) pairs.push([path, value.join(', ')]);
    else value.forEach((inner, index) => visit(inner, `${path}[${index}]`));
  }
  visit(data, '');
  return pairs;
}
