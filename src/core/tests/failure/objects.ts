import { builtInKind, kindKey } from '../../cluster/identity/kinds';
import { uniqueBy } from '../../model/collections';
import type { NamedObject } from '../run-test';
import { isDistinctive } from '../words';

/** Custom kinds that failures name even where the run holds no object of them, and nicknames. */
const WELL_KNOWN = new Map([
  ...'Route Machine MachineSet VirtualMachine VirtualMachineInstance DataVolume'
    .split(' ')
    .map((kind) => [kindKey(kind), kind] as const),
  ...Object.entries({
    claim: 'PersistentVolumeClaim',
    vm: 'VirtualMachine',
    vmi: 'VirtualMachineInstance',
  }),
]);
/** Kinds to kubectl, but in a sentence only before a slash. */
const ALSO_PROSE = /^(?:no|ip|ev|ing|co|[rsmpd]c|md|csv|limits|events?|roles?)$/i;
const SPACED_KIND =
  /\b(?:cluster operators?|(?:daemon|replica|stateful) set|config map|cron job|storage class|persistent volume claim)\b/gi;

const NAME = String.raw`[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?`;
const QUOTE = String.raw`\\*["'\x60]`;
/** `pod "a"`, `deployments.apps/a`, `Pod:ns/a`, `pod ns/a`, `pod=a` and `pod a`. */
const MENTION = new RegExp(
  String.raw`(?<![\w./-])(?=([A-Za-z]{2,40})(\.[a-z0-9.]{1,80})?(/|: ?|=| @ | \(?)(${QUOTE})?(?:(${NAME})/)?(${NAME})(?![\w/-]))`,
  'g',
);
const API_PATH = new RegExp(
  String.raw`/apis?/(?:[\w.-]+/)?v\d\w*/(?:namespaces/(${NAME})/)?([a-z]+)/(${NAME})`,
  'g',
);
const CHAINSAW_PATH = new RegExp(
  String.raw`\bv\d\w*/([A-Z]\w+)(?:/| @ )(?:(${NAME})/)?(${NAME})`,
  'g',
);
const SERVICE_HOST = /(?<![\w.-])([a-z0-9-]{1,63})\.([a-z0-9-]{1,63})\.svc\b/g;
const NAMESPACE = new RegExp(
  String.raw`(?:\bin (?:the )?(?:namespace|ns):? |--namespace[= ]| -n |\bnamespace=)(?:${QUOTE})?(${NAME})`,
  'i',
);
const UNKINDED = new RegExp(
  String.raw`\b(?:replicas?|pods|rollout) of (${NAME})|(?<![\w./:-])([a-z][a-z0-9-]{1,62})/([a-z][a-z0-9-]{1,252})(?![\w/-]|\.\w)`,
  'g',
);
/** Words that follow a kind in a sentence, and name nothing. */
const PROSE =
  /^(?:an?|the|to|in|on|of|for|from|with(?:in|out)?|and|or|but|is|are|was|were|has|have|had|be|been|not?|never|did|does|do|can(?:not)?|could|should|must|will|would|that|which|this|it|its|as|at|by|after|before|still|names?|status|state|phase|conditions?|logs?|ready|spec|list|count|errors?|exists?|accounts?|\w+(?:ed|ing|ion|ly|able)|[\d.]+\w{0,2})$/;

/** The objects that a statement names as such, in its order. `kinds` are those on record. */
export function namedObjects(statement: string, kinds: readonly string[] = []): NamedObject[] {
  const found: NamedObject[] = [];
  const add = (kind: string | null, namespace: string | undefined, name = ''): number =>
    found.push({ kind, namespace: namespace ?? null, name });
  for (const [, word = '', group, joint, quote, namespace, name = ''] of joinKinds(
    statement,
  ).matchAll(MENTION)) {
    const isCustomKind =
      /^[A-Z][a-z]+[A-Z]\w+$/.test(word) &&
      !/(?:Error|Exception)$/.test(word) &&
      (namespace ?? quote) !== undefined;
    const isMarked = quote !== undefined || namespace !== undefined || joint === '/';
    const isTelling = word.length > 2 && (isMarked || (joint !== '=' && isDistinctive(name)));
    const kind =
      knownKind(word, joint === '/') ??
      (isTelling ? kinds.find((each) => kindKey(each) === kindKey(word)) : undefined) ??
      (isCustomKind ? word : group && quote ? null : undefined);
    const isPlural = /s$/.test(word) && !/[\d-]/.test(name);
    if (kind !== undefined && (isMarked || !(PROSE.test(name) || isPlural || knownKind(name))))
      add(kind, namespace, name);
  }
  for (const [, namespace, resource = '', name] of statement.matchAll(API_PATH))
    add(knownKind(resource, true) ?? null, namespace, name);
  for (const [, kind = '', namespace, name] of statement.matchAll(CHAINSAW_PATH))
    add(kind, namespace, name);
  for (const [, name, namespace] of statement.matchAll(SERVICE_HOST))
    add('Service', namespace, name);
  for (const [, owner, namespace = '', name = ''] of statement.matchAll(UNKINDED)) {
    if (found.some((known) => known.name === (owner ?? name))) continue;
    if (owner && !PROSE.test(owner) && !knownKind(owner)) add(null, undefined, owner);
    else if (/-/.test(namespace + name)) add(null, namespace, name);
  }
  const stated = NAMESPACE.exec(statement)?.[1] ?? null;
  const placed = found
    .filter(({ kind, name }) => kind || !found.some((other) => other.kind && other.name === name))
    .map((object) =>
      builtInKind(kindKey(object.kind ?? ''))?.hasNamespace === false
        ? object
        : { ...object, namespace: object.namespace ?? stated },
    );
  return uniqueBy(placed, ({ kind, namespace, name }) => `${kind} ${namespace} ${name}`).sort(
    (a, b) => Number(a.kind === 'Namespace') - Number(b.kind === 'Namespace'),
  );
}

function knownKind(word: string, isInPath = false): string | undefined {
  if (!isInPath && ALSO_PROSE.test(word)) return undefined;
  return builtInKind(kindKey(word))?.kind ?? WELL_KNOWN.get(kindKey(word));
}

/** Operators have names that read as prose, such as `authentication`. */
function joinKinds(statement: string): string {
  return statement
    .replace(/\bcluster operator (?!is\b)/gi, 'clusteroperator/')
    .replace(/"([A-Z]\w+)"(?= ")/g, '$1')
    .replace(SPACED_KIND, (words) => words.replaceAll(' ', ''));
}
