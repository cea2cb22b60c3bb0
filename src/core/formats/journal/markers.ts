import type { DocumentKind } from '../../model/files';
import { parseInstant } from '../../model/time';
import type { Sink } from '../format';
import { MINUTE } from '../log/scan/stamp';
import { zoneNamed } from '../log/scan/zones';

/** A `-- Boot ID --` or `-- Reboot --` line: the entries after it belong to a new boot. */
export interface BootMarker {
  /** Null for `-- Reboot --`, which gives none. */
  id: string | null;
}

export const bootMarkers: DocumentKind<BootMarker> = { name: 'journal-boot' };

const BOOT = /^-- (?:Reboot|Boot ([\da-f]{32})) --/;
const DATE = /(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)(?: ([A-Z]+|[+-]\d+))?/g;
const OWN_MARKER = /^-- (?:(?:Logs begin|Journal begins) at |No entries --|Reboot --|Boot \w+ --)/;
const WRAPPING =
  /^(?:\s*$|--(?: |$)|░░|[-=]{3}|[[\],]\s*$|exit code: \d|Hint: |lines \d+-\d+|[$#>+](?: |$)|PS \S|[^\s@]{1,100}@\S{1,200}(?: \S{1,200})?[$#](?: |$))/;

/** A marker that only journalctl writes. */
export function isJournalMarker(text: string): boolean {
  return OWN_MARKER.test(text);
}

/** Markers, prompts, rules and the like: no entries, and no damage either. */
export function isWrapping(text: string): boolean {
  return WRAPPING.test(text);
}

export function readBootMarker(text: string, line: number, sink: Sink): void {
  const boot = BOOT.exec(text);
  if (boot) sink.document(bootMarkers, line, { id: boot[1] ?? null });
}

/** Accounts for a line that is no entry. */
export function readOtherLine(text: string, line: number, sink: Sink): void {
  if (!isWrapping(text)) return sink.skipLine(line, 'not a journal entry');
  if (!isJournalMarker(text)) return;
  readBootMarker(text, line, sink);

  // A journal may begin years before the entries that matter, so its end dates them.
  const [, date, zoneName = ''] = [...text.matchAll(DATE)].at(-1) ?? [];
  const local = parseInstant(date);
  if (local === null) return;
  const zone = zoneNamed(zoneName);
  sink.noteDate(local - (zone || 0) * MINUTE);
  if (!Number.isNaN(zone)) sink.noteZone(zone);
}
