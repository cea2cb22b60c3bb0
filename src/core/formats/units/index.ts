import { posix } from 'node:path';
import type { DocumentKind } from '../../model/files';
import {
  isUnitName,
  MAX_UNIT_FILE_BYTES,
  parseUnitFile,
  readDumps,
  type UnitDump,
} from '../../systemd';
import { ignoringColour } from '../documents/syntax/colour';
import type { Format, Head } from '../format';

/** A unit's files or properties. `budgetOfDump` gives its effective values. */
export const UNIT_DUMP: DocumentKind<UnitDump> = { name: 'unit' };

/** `systemctl show '*'` prints some 10 kB for each of a few hundred units. */
const MAX_BYTES = 16 * MAX_UNIT_FILE_BYTES;
const UNIT_HINT = /^(?:\[(?:Unit|Service)\]|[A-Z]\w+USec=|LoadState=|NRestarts=)/m;
const UNIT_LINE = /^\s*(?:[#;]|\[\w+\]\s*$|[A-Z][\w-]*\s*=)/;
/** Lines that may be a prompt or a banner, however short the file. */
const STRAY_LINES = 6;

const unitFormat: Format = {
  name: 'unit',
  dependsOnPath: true,
  recognises: (head) =>
    UNIT_HINT.test(head.text) && isMostlyUnitText(head.text) && dumpsIn(head.text, head).length > 0,

  async read(input, sink) {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const { bytes } of input.lines()) {
      if (size > MAX_BYTES) {
        sink.problem('The file is too large for unit files or properties; its end was not read.');
        break;
      }
      chunks.push(Buffer.from(bytes));
      size += bytes.length;
    }
    const dumps = dumpsIn(Buffer.concat(chunks).toString(), input.head);
    for (const dump of dumps) {
      const firstLine = dump.parts[0]?.line ?? 1;
      sink.document(UNIT_DUMP, dump.kind === 'cat' ? firstLine - 1 : firstLine, dump);
    }
    sink.countItems(dumps.length);
  },
};

export const unitFormats: Format[] = [ignoringColour(unitFormat)];

/** A log that only quotes a unit must stay a log. */
function isMostlyUnitText(text: string): boolean {
  const lines = text
    .split(/\r?\n/)
    .filter((line, index, all) => line.trim() && !all[index - 1]?.endsWith('\\'));
  const strays = lines.filter((line) => !UNIT_LINE.test(line)).length;
  return strays <= Math.max(Math.min(STRAY_LINES, lines.length / 3), lines.length / 20);
}

function dumpsIn(text: string, { path }: Head): UnitDump[] {
  const printed = readDumps(text);
  const [name = '', folder = ''] = path
    .replace(/\.(?:gz|xz|zst|txt)$/, '')
    .split(/[/!]/)
    .reverse();
  if (printed.length > 0) {
    const fromPath = /[\w@-]+\.service/.exec(name)?.[0] ?? null;
    return printed.map((dump) => ({ ...dump, unit: dump.unit ?? fromPath }));
  }
  if (!parseUnitFile(text).sections.some((section) => /^(?:Unit|Service)$/.test(section.name)))
    return [];
  const isDropIn = name.endsWith('.conf');
  const unit = isDropIn ? posix.basename(folder, '.d') : name;
  const parts = [{ path, line: 1, text }];
  return [{ unit: isUnitName(unit) ? unit : null, kind: isDropIn ? 'drop-in' : 'file', parts }];
}
