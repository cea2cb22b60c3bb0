import type { Format } from '../format';
import { decodeEvent } from './event';
import { IndentedParser } from './indented-parser';
import { LegacyParser } from './legacy-parser';
import { isCriContinuation, LineParser } from './line-parser';
import { readEvents } from './read-events';
import { holdsEvents, type ParserClass } from './recognise';
import { YamlParser } from './yaml-parser';

const LINE_OPENING =
  /\[?\{ ?(?:"kind": ?"Event(?:List)?", ?"apiVersion": ?"audit\.k8s\.io\/|(?:"level": ?"\w+", ?)?"auditID": ?"[^"]{0,200}", ?"stage": ?"\w+", ?"(?:requestURI|verb)":.{0,4000}"user": ?\{)/;
const INDENTED_OPENING = /^\{\s+"kind": "Event(?:List)?",\s+"apiVersion": "audit\.k8s\.io\//m;
const YAML_OPENING =
  /^(?:kind: Event\r?\napiVersion: audit\.k8s\.io\/|apiVersion: audit\.k8s\.io\/\w+\r?\n(?:auditID:|kind: Event))/m;

export const auditFormats: Format[] = [
  {
    ...shape('audit', LineParser, LINE_OPENING),
    // Docker's parts of a long line cannot be told from whole lines.
    startsRecord: (line) => !isCriContinuation(line) && !/^\{"log":"(?!\{\\"kind)/.test(line),
  },
  shape('audit-indented', IndentedParser, INDENTED_OPENING),
  shape('audit-yaml', YamlParser, YAML_OPENING),
  shape('audit-legacy', LegacyParser),
];

function shape(id: string, Parser: ParserClass, opening?: RegExp): Format {
  return {
    name: 'audit',
    id,
    recognises: (head) => holdsEvents(head, Parser, opening),
    read: (input, sink) => readEvents(Parser, input, sink),
    decode: decodeEvent,
  };
}
