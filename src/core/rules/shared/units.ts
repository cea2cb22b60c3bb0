import type { LogLine } from '../../cluster/containers';
import {
  lastWordsBeforeExit,
  type Life,
  NODE_UNITS,
  RUNTIMES,
  shortUnitName,
  type Track,
} from '../../cluster/units';
import type { Symptom } from '../../model/faults';
import { term } from '../../model/query-text';
import { maskSecrets } from '../../model/secrets';
import { escapeRegExp, shorten } from '../../model/text';
import type { Store } from '../../store/store';

/** `active` given as what was found, in a clause that does not go on to another complaint. */
const FOUND_ACTIVE =
  /(?<!\b(?:expected|want|wanted)\b[^\n,;]{0,30})(?:\b(?:still|stay(?:ed|s)|remain(?:ed|s))|(?:\b(?:is|was)|State=)(?! ?['"`]?active['"`]? (?:but|and)\b)) ?['"`]?active\b|\b(?:got|actual):? ['"`]?active\b/;
const NOT_FAILED =
  /\b(?:not|never|n't) (?:fail|(?:reach|enter|end|go|went|become|became|hit)\w* (?:\S+ ){0,2}['"`]?(?:failed|start[- ]limit))|\bto (?:fail|(?:be|reach|enter|become) ['"`]?failed)\b/;

/** systemd's own statuses, for a program that it could not even start. */
const SPAWN_FAILURES: Record<string, string> = {
  '200/CHDIR': 'its working directory is missing',
  '203/EXEC': 'its program is missing or cannot be executed',
  '217/USER': 'its user does not exist',
};

/** `kubelet.service on worker`. */
export function laneName({ unit, host }: Track): string {
  return host ? `${unit} on ${host}` : unit;
}

export function journalQuery({ unit, events }: Track): { label: string; query: string } {
  const { node, file } = events[0]!.record;
  const where = node ? term('node', node) : term('file', file);
  return { label: `Journal of ${unit}`, query: `${where} ${term('unit', unit)}` };
}

/** The line in which a unit said why one of these `lives` ended, and a sentence for a summary. */
export async function explainExit(
  store: Store,
  unit: string,
  lives: readonly Life[],
): Promise<{ line: LogLine | undefined; text: string }> {
  const line = lives[0] && (await lastWordsBeforeExit(store, unit, lives));
  if (line) return { line, text: ` It said: ${shorten(maskSecrets(line.message), 240)}` };
  const exit = lives[0]?.faults.find(({ kind }) => kind === 'exited');
  const status = /code=exited,? status=(\S+)/.exec(exit?.detail ?? '')?.[1] ?? '';
  const meaning = SPAWN_FAILURES[status] ? `: ${SPAWN_FAILURES[status]}` : '';
  return { line, text: status && ` It exited with status ${status}${meaning}.` };
}

/** The unit's name as a word of its own, with or without `.service`. */
export function namePattern(unit: string): RegExp {
  return new RegExp(`(?<![\\w-])${escapeRegExp(shortUnitName(unit))}(?![\\w-])`, 'i');
}

export function didNotFailPatterns(unit: string): RegExp[][] {
  return complaintPatterns(unit, `${FOUND_ACTIVE.source}|${NOT_FAILED.source}`);
}

/** A line that names the unit and makes the complaint, by itself or in a script's output. */
export function complaintPatterns(unit: string, complaint: string): RegExp[][] {
  // A script that is quoted holds every complaint that it could have made.
  const isNoCode = '(?!.{0,300}(?:\\$[\\w{(]|\\becho ))(?! *#)';
  const line = new RegExp(
    `^${isNoCode}(?=.{0,300}${namePattern(unit).source}).{0,300}?(?:${complaint})`,
    'im',
  );
  return [[line], [/\bexit(?:ed)?(?: with)? (?:code|status)/i, line]];
}

/** How kubeadm, a kubelet or a test tells that one of a node's own units is down. */
export function nodeUnitSymptoms(unit: string): Symptom[] {
  if (!NODE_UNITS.includes(unit)) return [];
  const notReady: Symptom = {
    patterns: [/\bnodes?\b.{0,80}\b(?:ready|notready|join|regist)/i],
    shows: 'a node that did not become ready',
    seenBy: 'nearby',
  };
  const socket = unit.replace(/(?:er)?\.service$/, '');
  const direct: Symptom = RUNTIMES.some((name) => unit === `${name}.service`)
    ? {
        patterns: [
          /refused|no such file|cannot connect|runtime is (?:not running|down)/i,
          new RegExp(`\\b${socket}(?:erd?)?\\.sock\\b`),
        ],
        shows: "that the container runtime's socket did not answer",
        seenBy: 'anyone',
      }
    : {
        patterns: [
          /kubelet|cluster|control.plane|timed out/i,
          /kubelet (?:isn't running or|is not) healthy|:10248\/healthz/,
        ],
        shows: "that the kubelet's health check did not answer",
        seenBy: 'anyone',
      };
  return [direct, notReady];
}
