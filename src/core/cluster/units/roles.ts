import type { Symptom } from '../../model/faults';
import type { Subject } from '../../model/subjects';
import { escapeRegExp } from '../../model/text';
import { shortUnitName } from './events';
import type { Track } from './tracks';

const KUBELETS = ['kubelet', 'k3s', 'k3s-agent', 'rke2-server', 'rke2-agent', 'microshift'];
const RUNTIMES = ['containerd', 'crio', 'docker', 'cri-docker'];

/** The units without which a node runs no pods. */
export const NODE_UNITS = [...KUBELETS, ...RUNTIMES].map((name) => `${name}.service`);

/** `active` given as what was found, in a clause that does not go on to another complaint. */
const FOUND_ACTIVE =
  /(?<!\b(?:expected|want|wanted)\b[^\n,;]{0,30})(?:\b(?:still|stay(?:ed|s)|remain(?:ed|s))|(?:\b(?:is|was)|State=)(?! ?['"`]?active['"`]? (?:but|and)\b)) ?['"`]?active\b|\b(?:got|actual):? ['"`]?active\b/;
const NOT_FAILED =
  /\b(?:not|never|n't) (?:fail|(?:reach|enter|end|go|went|become|became|hit)\w* (?:\S+ ){0,2}['"`]?(?:failed|start[- ]limit))|\bto (?:fail|(?:be|reach|enter|become) ['"`]?failed)\b/;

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

export function unitSubject(track: Pick<Track, 'unit' | 'host' | 'cluster'>): Subject {
  const { unit: name, host, cluster } = track;
  return { kind: 'Unit', namespace: null, name, cluster, ...(host && { node: host }) };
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
