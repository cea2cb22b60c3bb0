import {
  bodyIn,
  groupIn,
  type Item,
  kindByShape,
  splitterFor,
  toEvent,
} from '../../formats/documents';
import { stringAt, valueAt } from '../../model/collections';
import type { ObjectBody } from '../cluster';
import { apiEvent, type SeenBody, type SeenEvent } from '../observations';
import {
  momentAt,
  type Page,
  type Printout,
  type PrintoutReader,
  seenBody,
  withoutPrefix,
} from './printout';

const YAML_LINE = /^(?:$|\s|- |---$|[a-z][A-Za-z0-9]*:(?: |$))/;
/** Gomega prints an object with its Go type in place of its kind. */
const GO_TYPE = /<\*?(?:\[\]\*?)?v\w+\.(\w+?)(?:List)?(?: \| [^>]*)?>: *$/;

/** What `-o yaml` prints, and what Gomega prints of an object. */
export const yamlReader: PrintoutReader = {
  phrases: ['apiVersion: ', '  metadata:'],
  opening: /(?:^|[\s"])(?<!- )(apiVersion: [\w./-]{1,300}$|metadata:$(?<=^ +metadata:))/d,
  read(page, at, column) {
    const goKind = GO_TYPE.exec(page.lines[at - 1]?.text.slice(-300) ?? '')?.[1];
    const textAt = withoutPrefix(page, at, column);
    if (textAt(at) === 'metadata:' && !goKind) return null;
    const texts: string[] = [];
    for (let text; (text = textAt(at + texts.length)) !== null && YAML_LINE.test(text);) {
      texts.push(text);
    }
    return readItems(page, at, column, 'yaml', texts, goKind);
  },
};

/** What `-o json` prints. */
export const jsonReader: PrintoutReader = {
  phrases: ['"apiVersion": "'],
  opening: /(?:^|\s)("apiVersion": "[\w./-]{1,300}",)$/d,
  read(page, below) {
    const at = [below - 1, below - 2].find((index) => page.lines[index]?.text.endsWith('{'));
    if (at === undefined) return null;
    const column = page.lines[at]!.text.length - 1;
    const isAlone = page.lines[at]!.text.trim() === '{';
    const textAt = withoutPrefix(page, at, column);
    const isLogged = !isAlone && !textAt(at + 1)?.startsWith(' ');
    const texts: string[] = [];
    for (
      let text;
      (text = textAt(at + texts.length)) !== null && !/^\}/.test(texts.at(-1) ?? '');
    ) {
      if (texts.length > 0 && !/^\s*["{}[\]\d-]/.test(text)) break;
      // Taking off the second line's indentation would put nested braces in the first column.
      texts.push(isLogged && texts.length > 0 ? ` ${text}` : text);
    }
    if (isLogged) texts.push('}');
    const printout = readItems(page, at, column, 'json', texts);
    return { ...printout, end: Math.max(below + 1, printout.end - Number(isLogged)) };
  },
};

function readItems(
  page: Page,
  at: number,
  column: number,
  syntax: Item['syntax'],
  texts: string[],
  knownKind?: string,
): Printout {
  const moment = momentAt(page, at, column);
  const whole = `${texts.join('\n')}\n`;
  const listKind = /^ {0,4}"?kind"?: "?(\w+)List\b/m.exec(whole)?.[1];
  const bodies: SeenBody[] = [];
  const events: SeenEvent[] = [];
  const item = ({ text, line: number }: Item): void => {
    const body = bodyIn(syntax, text) as ObjectBody | undefined;
    const place = { ...moment, line: page.lines[at + number - 1]?.line ?? moment.line };
    const event = toEvent(body);
    if (event) return void events.push(...[apiEvent(event, place) ?? []].flat());
    const kind = stringAt(body, 'kind') ?? knownKind ?? listKind ?? kindByShape(body);
    const [name, namespace = null, uid] = ['name', 'namespace', 'uid'].map((key) =>
      stringAt(body, 'metadata', key),
    );
    // A manifest that a script echoes says what was wanted, not what was.
    const isLive =
      uid ??
      stringAt(body, 'metadata', 'creationTimestamp') ??
      Object.keys(valueAt(body, 'status') ?? {})[0];
    if (!body || !kind || !name || !isLive) return;
    const about = { kind, group: groupIn(stringAt(body, 'apiVersion')), namespace, name, uid };
    bodies.push({ ...seenBody(place, about, body), partial: !uid });
  };
  const splitter = splitterFor(syntax, { item, lost() {} });
  splitter.write(Buffer.from(whole), 0);
  splitter.end();
  return { end: at + texts.length, bodies, events };
}
