/** One item of a Secret's `data` or `stringData`. */
export interface SecretEntry {
  key: string;
  value: string;
  isEncoded: boolean;
  /** The text from the key up to the value, where the two were read from one line. */
  lead?: string;
}

const JSON_DATA = /(\\{0,7}")(data|stringData)\1: ?\{/g;
const JSON_KIND = /"kind\\*": ?\\*"(\w+)/g;
const JSON_NEXT = /"(?:kind\\*": ?\\*"(\w+)|type\\*")/;
const YAML_PAIR = /^(["']?([\w.-]+)["']?: +["']?)(.*?)["']?$/;
const YAML_DATA = /(?:^|\s)(data|stringData):\s*(\{[^{}]*\})?\s*$/;
const FLOW_PAIR = /(["']?([\w.-]+)["']?: ?["']?)([^\s"',}\]]+)/g;
/** The command as a traced script shows it. Its output is the values alone. */
const PRINTS_DATA = /\bget secrets?\b.*(?:jsonpath|template)\b.*\.data\b/;
const ASSIGNMENT = /^\++ (?:export |local )?\w+='?([^\s']+)'?$/;
const NEAR_CHARACTERS = 8192;
const NEAR_LINES = 200;

/** The data of the Secrets printed in a text as JSON or YAML, also behind a log's prefixes. */
export function secretEntriesIn(text: string): SecretEntry[] {
  const lines = text.split('\n');
  return [
    ...jsonEntries(text),
    ...lines.flatMap((_, row) => [...yamlEntries(lines, row), ...printedEntries(lines, row)]),
  ];
}

/** What `kubectl get secret -o jsonpath=…` printed, or a script then assigned. */
function printedEntries(lines: readonly string[], row: number): SecretEntry[] {
  const command = lines[row]!.slice(0, 1000);
  if (!command.includes('get secret') || !PRINTS_DATA.test(command)) return [];
  const isDecoding = (line: string): boolean => /\bbase64 (?:-d|--decode)/.test(line);
  const [next = '', afterNext = ''] = lines.slice(row + 1, row + 3);
  const output = (isDecoding(next) ? afterNext : next).trimEnd();
  const isEncoded = !isDecoding(command) && !isDecoding(next) && !command.includes('base64decode');
  const map = /(?:\{|map\[).*/.exec(output)?.[0];
  if (map) return flowEntries(map, isEncoded);
  const key = /\.data\W+([\w\\.-]+)/.exec(command)?.[1] ?? '';
  // Both lines have the same prefix, so a line with more words than that is a message.
  const prefixWords =
    command.split(/(?:^|\s)(?:\++|\$) |\b(?:kubectl|oc) /, 1)[0]!.match(/\S+/g) ?? [];
  const words = (output.match(/\S+/g) ?? []).slice(prefixWords.length).join(' ');
  const value = (command.includes('++ ') ? ASSIGNMENT : /^(\S+)$/).exec(words)?.[1];
  return value ? [{ key, value, isEncoded }] : [];
}

function flowEntries(map: string, isEncoded: boolean): SecretEntry[] {
  return Array.from(map.matchAll(FLOW_PAIR), ([, lead, key = '', value = '']) => ({
    key,
    value,
    isEncoded,
    lead,
  }));
}

function jsonEntries(text: string): SecretEntry[] {
  const entries: SecretEntry[] = [];
  if (!text.includes('ata"') && !text.includes('ata\\')) return entries;
  for (const { 0: opening, 1: mark = '"', 2: field, index } of text.matchAll(JSON_DATA)) {
    const quote = mark.replaceAll('\\', '\\\\');
    const pair = new RegExp(
      String.raw`[^"{}]{0,200}?${quote}(([\w.-]+)${quote}: ?${quote})((?:(?!${quote})(?:[^\\\n]|\\.)){0,65536})${quote}`,
      'y',
    );
    const found: SecretEntry[] = [];
    let end = (pair.lastIndex = index + opening.length);
    for (let match; (match = pair.exec(text)); end = pair.lastIndex) {
      found.push({ key: match[2]!, value: match[3]!, isEncoded: field === 'data', lead: match[1] });
    }
    // kubectl sorts keys, so `kind` follows. The API server puts it first, and `type` follows.
    const next = JSON_NEXT.exec(text.slice(end, end + 200).split('{', 1)[0]!);
    const above = [...text.slice(Math.max(0, index - NEAR_CHARACTERS), index).matchAll(JSON_KIND)];
    const kind = next ? (next[1] ?? 'Secret') : above.at(-1)?.[1];
    if (kind === 'Secret') for (const entry of found) entries.push(entry);
  }
  return entries;
}

function yamlEntries(lines: readonly string[], row: number): SecretEntry[] {
  const opening = lines[row]!.length < 400 ? YAML_DATA.exec(lines[row]!) : null;
  if (!opening) return [];
  // A prefix varies in width from line to line, but not in its number of words.
  const words = lines[row]!.slice(0, opening.index)
    .replace(/(?:^| )-$/, '')
    .match(/\S+/g);
  const prefix = new RegExp(String.raw`^(?:\s*\S+(?!\S)){${words?.length ?? 0}}`);
  const lineAt = (at: number): { indent: number; content: string } => {
    const line = lines[at]?.replace(prefix, '').trimEnd() ?? '';
    const indent = /^\s*(?:- +)?/.exec(line)![0].length;
    return { indent, content: line.slice(indent) };
  };
  const { indent } = lineAt(row);
  const siblingFrom = (start: number, step: number, wanted: RegExp): string | undefined => {
    for (let at = start; Math.abs(at - start) < NEAR_LINES; at += step) {
      const line = lineAt(at);
      if (line.indent < indent || /^(?:---|$)/.test(line.content)) return undefined;
      if (line.indent === indent && wanted.test(line.content)) return line.content;
    }
    return undefined;
  };
  let end = row + 1;
  while (lineAt(end).indent > indent && end - row < NEAR_LINES * 5) end++;
  const kind =
    siblingFrom(end, 1, /^(?:kind|type|apiVersion):/)?.replace(/^apiVersion.*/, '') ||
    siblingFrom(row, -1, /^kind:/);
  if (!/^(?:type:|kind: ["']?Secret\b(?!\w))/.test(kind ?? '')) return [];
  if (opening[2]) return flowEntries(opening[2], opening[1] === 'data');

  const entries: SecretEntry[] = [];
  const keyIndent = lineAt(row + 1).indent;
  for (let at = row + 1; at < end; at++) {
    const line = lineAt(at);
    const last = entries.at(-1);
    const [, lead, key, value = ''] = YAML_PAIR.exec(line.content) ?? [];
    if (line.indent > keyIndent && last) last.value += `${line.content}\n`;
    else if (key) {
      const isEncoded = opening[1] === 'data';
      entries.push(
        /^[|>][+-]?$/.test(value) ? { key, value: '', isEncoded } : { key, value, isEncoded, lead },
      );
    }
  }
  return entries;
}
