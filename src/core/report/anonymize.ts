import { escapeRegExp } from '../model/text';
import { replaceAddresses } from './addresses';
import { hostAtStart, PUBLIC_LINK, replaceHosts } from './hosts';
import type { Names } from './names';

/** Makes a text from a run fit to publish. */
export type Anonymize = (text: string) => string;

export type OnReplace = (placeholder: string, spelling: string) => void;

export const AS_IT_IS: Anonymize = (text) => text;

type Kind = 'ip' | 'host' | 'user';

/** Roles, not people or machines. They are also ordinary words in a log. */
const GENERIC =
  /^(?:system:.*|\d*|.|kube:admin|kube(?:let|admin|rnetes(?:-admin)?|-[a-z-]+)|admin|root|core|default|anonymous|unknown|none|nobody|test|user|runner|prow|apiserver|etcd|localhost|master|worker|node|host|server|control-plane|bootstrap)$/i;
const SPECIAL_ADDRESSES = new Map([
  ['127.0.0.1', 'localhost'],
  ['::1', 'localhost'],
  ['0.0.0.0', 'any-address'],
]);
const QUERY_STRING =
  /(?<=[\w/])\?(?:[\w%.[\]-]{1,100}=|(?<=:\/\/\S{1,300})\w)(?:[^\s"'<>\\]|\\u00)*/g;
const ACCOUNT = /(?<![\w.+-])[\w.+-]{1,64}(?:@|%40)([a-z\d][a-z\d.-]{2,252})/gi;
const CUT_WORD = /(?<![\w.@-])[\w.@-]{3,253}(?=…)/g;
/** Until the end, a placeholder is one private-use character, which no later pattern can match. */
const FIRST_MARK = 0xf0000;
const MARK = /[\u{f0000}-\u{10ffff}]/gu;

/**
 * Replaces addresses, hosts and people with `ip-1`, `host-1` and `user-1`, and drops query strings.
 * Numbers are given in order of first use: a hash of an address could be reversed by trying them all.
 */
export function anonymizer({ hosts, users }: Names, onReplace?: OnReplace): Anonymize {
  const known = new Map<string, { kind: Kind; name: string }>();
  const learn = (kind: Kind, spelling: string, name = spelling): void => {
    if (!GENERIC.test(spelling)) known.set(spelling.toLowerCase(), { kind, name });
  };
  for (const user of users) learn('user', user);
  for (const host of hosts) learn('host', host);
  for (const host of hosts.filter(hostAtStart)) learn('host', host.split('.')[0]!, host);
  const knownNames = wholeWords([...known.keys()]);

  const marks = new Map<string, string>();
  const placeholders: string[] = [];
  const counts: Record<Kind, number> = { ip: 0, host: 0, user: 0 };
  const mark = (kind: Kind, spelling: string): string => {
    const name = (known.get(spelling.toLowerCase())?.name ?? spelling).toLowerCase();
    if (!marks.has(name)) {
      marks.set(name, String.fromCodePoint(FIRST_MARK + placeholders.length));
      placeholders.push(SPECIAL_ADDRESSES.get(name) ?? `${kind}-${++counts[kind]}`);
    }
    onReplace?.(placeholders[marks.get(name)!.codePointAt(0)! - FIRST_MARK]!, spelling);
    return marks.get(name)!;
  };
  const keep = (link: string): string => {
    const known = placeholders.indexOf(link);
    return String.fromCodePoint(FIRST_MARK + (known < 0 ? placeholders.push(link) - 1 : known));
  };
  const markKnown = (spelling: string): string =>
    mark(known.get(spelling.toLowerCase())?.kind ?? 'host', spelling);

  return (original) => {
    let text = original.replace(MARK, '\ufffd').replace(PUBLIC_LINK, keep);
    text = text.replace(QUERY_STRING, afterQuery);
    text = text.replace(ACCOUNT, (account, domain: string) => {
      const host = /^\d+(?:\.\d+){3}\b/.test(domain) ? '' : hostAtStart(domain);
      if (host === undefined) return account;
      const rest = domain.slice(host.length);
      const name = account.slice(0, account.length - rest.length);
      return host ? mark('user', name) + rest : `${mark('user', name.slice(0, -1))}@${rest}`;
    });
    // A node's name inside a pod's name first, so that the rest of the pod's name stays.
    if (knownNames) {
      text = text.replace(knownNames, (name, at: number, all: string) => {
        const longer = hostAtStart(/^[\w.-]*/.exec(all.slice(at, at + 300))![0]);
        return longer && longer.length > name.length ? name : markKnown(name);
      });
    }
    text = replaceHosts(text, (host) => mark('host', host));
    text = replaceAddresses(text, (address) => mark('ip', address));
    text = text.replace(CUT_WORD, (word) => {
      for (const { index } of word.matchAll(/(?<![a-z\d])[a-z\d](?=..)/gi)) {
        const start = word.slice(index).toLowerCase();
        if ([...known.keys()].some((name) => name.startsWith(start))) return word.slice(0, index);
      }
      return word;
    });
    return text.replace(MARK, (char) => placeholders[char.codePointAt(0)! - FIRST_MARK]!);
  };
}

/** Keeps the punctuation of the sentence that a URL stands in. */
function afterQuery(query: string): string {
  return /[:,.)\]]{0,3}$/.exec(query.slice(-3))![0];
}

/** With any numbers in their places: where `rack1-host0` is a machine, so is `rack1-host2`. */
function wholeWords(words: string[]): RegExp | null {
  if (words.length === 0) return null;
  const choices = words
    .sort((a, b) => b.length - a.length)
    .map(escapeRegExp)
    .map((word) => (/[a-z]{2}/.test(word) ? word.replace(/\d+/g, '\\d{1,12}') : word));
  return new RegExp(
    String.raw`(?:(?<![a-z\d])|(?<=\\[nt]|%[\da-f]{2}))(?:${[...new Set(choices)].join('|')})(?![a-z\d])`,
    'gi',
  );
}
