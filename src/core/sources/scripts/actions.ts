import { posix } from 'node:path';
import { fullUnitName } from '../../systemd';
import { failsOn } from './shell/assertions';
import type { Command } from './shell/flow';
import type { Traced } from './traced';

/** A `systemctl` command, once for each unit that it names. */
export interface Control {
  verb: Traced;
  units: string[];
  options: string[];
}

const TAKES_VALUE = /^(?:-[pPstnoHM]|--(?:property|signal|type|kill-whom?|lines|output))$/;
const SYNONYMS: Record<string, string> = { condrestart: 'try-restart' };
const WITH_NOW: Record<string, string> = { enable: 'start', disable: 'stop', mask: 'stop' };
const DROP_IN = /\/systemd\/system\/([^/]+\.service)\.d\/[^/]+\.conf$/;
const JOURNAL_UNIT = /^(?:-\w*u|--unit)$/;

export function programName({ words }: Command): string {
  return posix.basename(words[0]?.value ?? '');
}

/** The command with its variables filled in. */
export function commandLine({ words }: Command): string {
  return words.map(({ value }) => value).join(' ');
}

export function parseControl(command: Command): Control | null {
  if (programName(command) === 'service') {
    const [, unit, verb] = command.words;
    return unit && verb ? { verb, units: [fullUnitName(unit.value)], options: [] } : null;
  }
  if (programName(command) !== 'systemctl') return null;
  const words = command.words.slice(1);
  const [verb, ...units] = words.filter(
    ({ value }, index) =>
      !value.startsWith('-') && !TAKES_VALUE.test(words[index - 1]?.value ?? ''),
  );
  const options = words.map(({ value }) => value).filter((value) => value.startsWith('-'));
  if (!verb || options.includes('--user')) return null;
  return { verb, units: units.map(({ value }) => fullUnitName(value)), options };
}

/** Whether it is one of `verbs` for `unit`, or for all units. */
export function does(command: Command, unit: string, ...verbs: string[]): boolean {
  const control = parseControl(command);
  if (!control) return false;
  const { verb, options } = control;
  const meant = options.includes('--now') ? WITH_NOW[verb.value] : SYNONYMS[verb.value];
  if (!verbs.includes(meant ?? verb.value) && !verbs.includes(verb.value)) return false;
  return control.units.length === 0 || control.units.includes(unit);
}

export function dropInUnit({ write }: Command): string | undefined {
  return DROP_IN.exec(write?.path.value ?? '')?.[1];
}

export function journalUnits(command: Command): string[] {
  if (programName(command) !== 'journalctl') return [];
  return command.words.flatMap(({ value }, index) => {
    const isUnit = JOURNAL_UNIT.test(command.words[index - 1]?.value ?? '');
    const name = isUnit ? value : /^(?:--unit|_SYSTEMD_UNIT|UNIT)=(.+)/.exec(value)?.[1];
    return name ? [fullUnitName(name)] : [];
  });
}

export function namedUnits(command: Command): string[] {
  const written = dropInUnit(command);
  if (isKill(command)) return listVictims(command).map(fullUnitName);
  return written ? [written] : (parseControl(command)?.units ?? journalUnits(command));
}

export function isKill(command: Command): boolean {
  return /^(?:p?kill|killall)$/.test(programName(command));
}

/** The words by which a kill may name a unit: as a program, by its pid file, or to `systemctl show`. */
export function listVictims(command: Command): string[] {
  const words = commandLine(command).split(/[\s"'`()<]+/);
  return words
    .slice(1)
    .map((word) => posix.basename(word, '.pid'))
    .filter((word) => /^\w[\w@.-]*$/.test(word));
}

/** Whether a `[ ... ]`, `test`, `case` or `grep` looks for `word`, rather than making sure of its absence. */
export function wants(command: Command, word: RegExp): boolean {
  const line = commandLine(command);
  const isComparison = /^(?:\[|case\s|(?:test|e?grep)\s)/.test(line);
  if (!isComparison || !word.test(line)) return false;
  const isInverted = /\s!=\s|^e?grep -\w*v/.test(line);
  return failsOn(command.node) !== (isInverted ? 'failure' : 'success');
}
