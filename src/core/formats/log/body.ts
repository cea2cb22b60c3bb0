import type { Content } from '../../model/records';
import { parseObject, type Fields } from './json';
import { readPairs, readQuoted, spellReferences } from './pairs';
import { stripAnsi } from './scan/ansi';
import { LEVEL_KEYS, TIME_KEYS } from './scan/json-header';
import type { Syntax } from './scan/line';

const LOGR_START = /^(?:(\S{1,200}?):? +)?(?="(?:msg|level|caller|ts)"=)/;
const UNQUOTED_MESSAGE = /^level=\w+ msg=([^\s"=]+ [^\s=]+ .*)/;
const GO_CALLER = /^\S+\.go:\d+$/;
const CAPNSLOG_PACKAGE = /^([\w/.-]{1,100}): /;

/** Parses what a program wrote after its header. `body` may span lines. */
export function parseBody(syntax: Syntax, body: string): Content {
  const { message, fields } = parseBySyntax(syntax, body) ?? { message: body, fields: {} };
  for (const [key, value] of Object.entries(fields)) fields[key] = spellReferences(value);
  if (typeof fields.msg !== 'string') fields.msg = message;
  if ('error' in fields) fields.err ??= fields.error;
  return { message, fields };
}

function parseBySyntax(syntax: Syntax, body: string): Content | undefined {
  if (syntax === 'klog') return { message: body, fields: parseKlog(body) };
  if (syntax === 'capnslog') return parseCapnslog(body);

  const lineEnd = body.includes('\n') ? body.indexOf('\n') : body.length;
  const first = body.slice(0, lineEnd);
  let fields: Fields | undefined;
  if (syntax === 'json') fields = parseObject(first);
  else if (syntax === 'logfmt') fields = readPairs(first, 0);
  else if (syntax === 'zap-console') fields = parseZapConsole(first);
  else if (LOGR_START.test(first)) return { message: body, fields: parseKlog(body) };
  if (!fields) return undefined;
  const messageKey = ['msg', 'message'].find((key) => typeof fields[key] === 'string');
  if (!messageKey) return { message: body, fields };
  fields.msg = stripAnsi(fields[messageKey] as string);
  // The OpenShift installer quotes nothing, so a `key=value` in its message is no field.
  const unquoted = syntax === 'logfmt' ? UNQUOTED_MESSAGE.exec(first)?.[1] : undefined;
  if (unquoted) return { message: stripAnsi(unquoted) + body.slice(lineEnd), fields };
  return { message: asKlogText(fields, messageKey) + body.slice(lineEnd), fields };
}

function parseKlog(body: string): Fields {
  const logr = LOGR_START.exec(body);
  if (logr) return { ...(logr[1] && { logger: logr[1] }), ...readPairs(body, logr[0].length) };
  if (!body.startsWith('"')) return {};
  const [quoted, end] = readQuoted(body, 0);
  const pairs = readPairs(body, end);
  // Free text may begin with a quoted word.
  const isStructured = Object.keys(pairs).length > 0 || /^ *(?:\n|$)/.test(body.slice(end));
  return isStructured ? { ...pairs, msg: quoted } : {};
}

function parseCapnslog(body: string): Content {
  const [prefix = '', logger] = CAPNSLOG_PACKAGE.exec(body) ?? [];
  return { message: body, fields: { ...(logger && { logger }), msg: body.slice(prefix.length) } };
}

/** `[logger] [caller] message [object]`, between tabs. */
function parseZapConsole(text: string): Fields {
  const parts = text.split('\t');
  const context = parts.length > 1 ? parseObject(parts.at(-1)!) : undefined;
  if (context) parts.pop();
  const fields: Fields = { ...context };
  if (parts.length > 1 && !GO_CALLER.test(parts[0]!) && !parts[0]!.includes(' '))
    fields.logger = parts.shift();
  if (parts.length > 1 && GO_CALLER.test(parts[0]!)) fields.caller = parts.shift();
  return { ...fields, msg: parts.join('\t') };
}

function asKlogText(fields: Fields, messageKey: string): string {
  const isHeader = (key: string): boolean =>
    TIME_KEYS.has(key) || LEVEL_KEYS.has(key) || ['msg', messageKey, 'caller', 'v'].includes(key);
  const pairs = Object.entries(fields)
    .filter(([key]) => !isHeader(key))
    .map(([key, value]) => `${key}=${spell(value)}`);
  return [fields.msg, ...pairs].join(' ');
}

function spell(value: unknown): string {
  try {
    return JSON.stringify(spellReferences(value));
  } catch {
    // Parsing allows deeper nesting than writing does.
    return '…';
  }
}
