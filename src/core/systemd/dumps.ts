import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { uniqueBy } from '../model/collections';
import { budgetOfFiles, type Budget } from './budget';
import { KEYS } from './keys';
import { parseTreeFile, type UnitFile } from './load';
import type { LoadState } from './load-state';
import { compareDropInNames, isUnitName } from './names';
import type { Profile } from './profiles';
import { RESTART_REWORK_VERSION } from './settings';
import { lineRange, splitLines, type Directive } from './syntax';

/** A unit as a machine printed it. It is plain data, and survives JSON. */
export interface UnitDump {
  /** Null where the text does not name the unit, as with `systemctl show -p`. */
  unit: string | null;
  /** A `file` or `drop-in` was copied from the machine; `joinDumps` puts them together. */
  kind: 'show' | 'cat' | 'file' | 'drop-in';
  /** In the order applied. `line` is where each text begins in the dump; `show` has one. */
  parts: { path: string; line: number; text: string }[];
}

const CAT_HEADER = /^# (\/\S+)\s*$/;
const PROPERTY = /^([A-Z]\w*)=(.*)$/;
const SHOWN_ONLY = /^(?:(?:Restart|TimeoutSt\w+|StartLimitInterval)USec|LoadState|NRestarts)=/m;
const LOAD_STATES = ['not-found', 'masked', 'bad-setting'] as const;

/** The units in the output of `systemctl cat` or `systemctl show`; none for any other text. */
export function readDumps(text: string): UnitDump[] {
  const lines = splitLines(stripVTControlCharacters(text));
  const catted = readCat(lines);
  if (catted.length > 0) return catted;
  return lines.some((line) => /^\[(?:Unit|Service)\]/.test(line)) ? [] : readShow(lines);
}

/**
 * `file` names the dump in origins, whose lines are then those of the dump. The profile gives only
 * what the dump leaves out.
 */
export function budgetOfDump(dump: UnitDump, file: string, profile: Profile): Budget {
  const isPrinted = dump.kind === 'show' || dump.kind === 'cat';
  const files = dump.parts.map(({ path, line, text }) =>
    parseTreeFile({ path, file: isPrinted ? file : path, text: '\n'.repeat(line - 1) + text }),
  );
  const [first = null, ...rest] = files;
  const unit = { name: dump.unit ?? 'unnamed.service', managerFiles: [], shadowed: [] };
  const shipped = Object.entries(profile.files).map(([path, text]) =>
    parseTreeFile({ path, file: null, text }),
  );
  if (dump.kind !== 'show' || !first) {
    // `systemctl cat` prints the distribution's drop-ins too.
    if (dump.kind === 'cat')
      return budgetOfFiles({ ...unit, fragment: first, dropIns: rest }, profile);
    const readName = ({ path }: UnitFile): string => posix.basename(path);
    const dropIns = uniqueBy([...(dump.kind === 'file' ? rest : files), ...shipped], readName);
    dropIns.sort((a, b) => compareDropInNames(readName(a), readName(b)));
    return budgetOfFiles(
      { ...unit, fragment: dump.kind === 'file' ? first : null, dropIns },
      profile,
    );
  }

  const shown = new Map(first.directives.map(({ key, value }) => [key, value]));
  const fragment = { ...first, directives: first.directives.flatMap(asUnitDirective) };
  if (!shown.has('ExecStart')) fragment.directives.push(impliedCommand(fragment));
  const dropIns = shown.has('TimeoutStopFailureMode') ? [] : shipped;
  const state: LoadState = {
    loadState: LOAD_STATES.find((each) => each === shown.get('LoadState')) ?? 'loaded',
  };
  return budgetOfFiles(
    { ...unit, fragment, dropIns },
    { ...profile, version: readVersion(shown, profile) },
    state,
  );
}

/** Gives a copied unit file the drop-ins among `others` that were copied from beside it. */
export function joinDumps(dump: UnitDump, others: readonly UnitDump[]): UnitDump {
  if (dump.kind !== 'file') return dump;
  const folder = `${dump.parts[0]?.path}.d`;
  const dropIns = others.flatMap(({ parts }) =>
    parts.filter(({ path }) => posix.dirname(path) === folder),
  );
  return { ...dump, parts: [...dump.parts, ...dropIns] };
}

function readCat(lines: string[]): UnitDump[] {
  const dumps: UnitDump[] = [];
  lines.forEach((line, index) => {
    const path = CAT_HEADER.exec(line)?.[1] ?? '';
    const name = posix.basename(path);
    const part = { path, line: index + 2, text: '' };
    const current = dumps.at(-1);
    // A unit's own comment may name a path too, but only a header follows a blank line.
    const isHeader = path.includes('/systemd/') && (!current || lines[index - 1]?.trim() === '');
    if (isHeader && isUnitName(name)) dumps.push({ unit: name, kind: 'cat', parts: [part] });
    else if (isHeader && current && /\.d\/[^/]+\.conf$/.test(path)) current.parts.push(part);
    else if (current) current.parts.at(-1)!.text += `${line}\n`;
  });
  return dumps;
}

/** Units are set apart by blank lines, but so may be lines of one: a repeated key starts the next. */
function readShow(lines: string[]): UnitDump[] {
  const blocks: { from: number; keys: Set<string> }[] = [];
  lines.forEach((line, index) => {
    const key = PROPERTY.exec(line)?.[1];
    if (!key) return;
    const block = blocks.at(-1);
    const startsUnit = !block || (block.keys.has(key) && !PROPERTY.test(lines[index - 1] ?? ''));
    if (startsUnit) blocks.push({ from: index, keys: new Set([key]) });
    else block.keys.add(key);
  });
  return blocks.flatMap(({ from }, index): UnitDump[] => {
    const own = lines.slice(from, blocks[index + 1]?.from);
    // A property is one line, whatever it ends in.
    const text = own.map((line) => (line.endsWith('\\') ? `${line} ` : line)).join('\n');
    if (!SHOWN_ONLY.test(text)) return [];
    const unit = /^Id=(\S+)/m.exec(text)?.[1] ?? null;
    const path = /^FragmentPath=(\S+)/m.exec(text)?.[1] ?? '';
    return [{ unit, kind: 'show', parts: [{ path, line: from + 1, text }] }];
  });
}

function asUnitDirective(shown: Directive): Directive[] {
  const key = shown.key.replace(/USec$/, 'Sec');
  const known = KEYS.get(key);
  if (!known) return [];
  const ignoresErrors = known.type.kind === 'command' && shown.value.includes('ignore_errors=yes');
  const value = ignoresErrors ? `-${shown.value}` : shown.value;
  return [{ ...shown, key, value, section: known.sections[0] ?? null }];
}

/** `systemctl show -p` may leave out the command, which the unit must have. */
function impliedCommand({ lines }: UnitFile): Directive {
  const range = lineRange(lines, 1);
  return {
    section: 'Service',
    key: 'ExecStart',
    value: '?',
    range,
    valueRange: range,
    joinedLines: [],
  };
}

/** The properties tell on which side of the restart rework the machine was. */
function readVersion(shown: Map<string, string>, { version }: Profile): number {
  if (shown.has('RestartMode') || shown.has('RestartSteps'))
    return Math.max(version, RESTART_REWORK_VERSION);
  const isComplete = shown.has('Names') && shown.has('GuessMainPID');
  return isComplete ? Math.min(version, RESTART_REWORK_VERSION - 1) : version;
}
