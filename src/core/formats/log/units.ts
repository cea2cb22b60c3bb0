import type { Line } from './scan';

const UNIT = String.raw`[\w@:.\\-]{1,255}\.(?:service|socket|target|timer|mount|automount|path|scope|slice|swap|device)`;
const JOB =
  'Start(?:ing|ed)|Stopp(?:ing|ed)(?: target)?|Finished|Reload(?:ing|ed)|(?:Unm|M)ount(?:ing|ed)|' +
  'Failed to (?:start|mount|listen on)|(?:Dependency|Reload) failed for|Timed out (?:starting|stopping)|' +
  'Reached target|Listening on|Closed|(?:Created|Removed) slice';
const ABOUT_UNIT = new RegExp(String.raw`^(?:(${UNIT}): |(?:${JOB}) (${UNIT})(?: - |\.*$))`);
const LONGEST_MENTION = 300;
/** What only the manager says, so that it is known with no header, as in `journalctl -o cat`. */
export const MANAGER_STATEMENT = new RegExp(
  String.raw`^${UNIT}: (?:(?:Main|Control) process exited|Failed with result|Scheduled restart job|Service (?:hold-?off time|RestartSec)|Start request repeated|[\w-]+ operation timed out|Watchdog timeout|Deactivated successfully|Succeeded\.)`,
  'm',
);
const ANY_JOB = new RegExp(String.raw`^(?:${JOB}) .*\.$`);

const UNIT_BY_TAG = new Map([
  ['kubelet', 'kubelet.service'],
  ['kubenswrapper', 'kubelet.service'],
  ['hyperkube', 'kubelet.service'],
  ['containerd', 'containerd.service'],
  ['crio', 'crio.service'],
  ['dockerd', 'docker.service'],
]);

/** For a line with no header, in a file that is known to hold the manager's lines. */
export function isManagerLine(text: string): boolean {
  return ABOUT_UNIT.test(text) || ANY_JOB.test(text);
}

/** The unit of a journal entry that has no field for it. A tag that implies none stands in. */
export function unitOfEntry(line: Line, unitOfFile: string | undefined): string | undefined {
  const { tag } = line;
  if (line.unit) return line.unit;
  // Between fork and exec, systemd logs as `(kubelet)`.
  if (tag === 'systemd' || tag?.startsWith('(')) {
    const about = ABOUT_UNIT.exec(line.text(line.payload, line.payload + LONGEST_MENTION));
    if (about) return about[1] ?? about[2];
  }
  if (unitOfFile !== undefined || tag === undefined) return unitOfFile;
  return UNIT_BY_TAG.get(tag) ?? (tag.endsWith('.daemon') ? `snap.${tag}.service` : tag);
}
