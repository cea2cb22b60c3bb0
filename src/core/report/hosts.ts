/** Endings that make a dotted name a host. None is a common file extension. */
const ENDINGS = new Set(
  `com net org io edu gov mil int biz cloud internal local localdomain lan corp intra intranet svc
   arpa invalid goog aws azure`.split(/\s+/),
);
/** Endings that also end file names and fields, such as `e2e.test`: they need three labels. */
const WEAK_ENDINGS = new Set(
  'test example app info home lab in it no is id at to so me us'.split(' '),
);
/** Any other two letters are a country's, unless files or fields end in them. */
const COUNTRY =
  /^(?!go|py|sh|js|ts|md|rs|rb|cc|cs|gz|xz|bz|pb|tf|ps|pl|pm|db|ko|mk|el|ip|ok|ns|os|io|up|on|of|if|or|by|as|do|ms|fn|op|fs|rc|kt|ca|sa|cm|ds|pv|sc|po|ep|vm|tx|rx|mu|wg|fd|eq|ne|lt|gt|le|ge|v.)[a-z]{2}$|^(?:dev|xyz|tech|online|site|systems|services|company|network)$/;
/** API groups, label prefixes, module paths and public registries, which are nobody's machine. */
const PUBLIC =
  /(?:^|\.)(?:(?:x-)?k8s\.io|kubernetes\.io|coreos\.com|cncf\.io|metal3\.io|etcd\.io|golang\.org|go\.uber\.org|opentelemetry\.io|freedesktop\.org)$|^(?:[\w-]+\.){0,3}openshift\.io$|^(?:gitlab\.com|github\.com|quay\.io|docker\.io|ghcr\.io|gcr\.io|mcr\.microsoft\.com|kubernetes\.azure\.com|localhost|kubernetes\.default(?:\.svc(?:\.cluster\.local)?)?|cluster\.local)$/;
/** Runbooks and manuals. A link to one is the same for everybody, and is of use only whole. */
export const PUBLIC_LINK =
  /\bhttps?:\/\/(?:(?:runbooks\.)?prometheus-operator\.dev|(?:docs|access|bugzilla|issues|www)\.(?:redhat|openshift|okd|docker|github|python|pytest|aws\.amazon|ci\.openshift)\.(?:com|io|org)|(?:learn|docs|go)\.microsoft\.com|aka\.ms|cloud\.google\.com|(?:pkg\.)?go\.dev|(?:[\w-]{1,40}\.)?(?:sigs\.k8s|kubernetes|etcd|prometheus|cert-manager|istio|cilium|systemd)\.io|helm\.sh|onsi\.github\.io|www\.freedesktop\.org|stackoverflow\.com|github\.com\/(?:openshift|kubernetes(?:-sigs|-monitoring)?|prometheus-operator|etcd-io))(?![\w.:@-]*[\w@])[^\s"'<>\\`]*/g;
const DOTTED = /(?<![a-z\d-])[a-z\d][a-z\d-]{0,62}(?:\.[a-z\d][a-z\d-]{0,127}){1,12}/gi;
const DIALLED =
  /(?<=:\/\/(?:[^\s/@]{1,100}@)?|\blookup (?=\S{1,253} on |\S{1,253}: no such)|\bdial tcp (?=\S{1,253}:\d))[a-z\d][a-z\d.-]*(?![\w.-]*@|:\[redacted)/gi;
/** A label, a finalizer or a webhook is named like a host, and is looked up in the source by that name. */
const NAMES_A_KEY =
  /\b(?:finalizers?|labels?|annotations?|taints?|tolerations?|selector|resource|insufficient)\b[^\n.]{0,20}(?:[\w.-]+\/[\w.=-]+\W{1,8}(?:and )?){0,4}$/i;
const NAMES_A_PLUGIN = /(?:apis\/|(?:group|webhook|provisioner|driver(?: name)?)\W{1,5})$/i;
const KEY_NAME = /^\/[a-z][\w.-]*(?![\w./@-]|:\S)/i;
const API_VERSION = /^\/v\d+(?:(?:alpha|beta)\d+)?(?![\w.])/;

/** Replaces the names of hosts that are fully qualified, or that are dialled. */
export function replaceHosts(text: string, hide: (host: string) => string): string {
  const hideUnlessPublic = (host: string): string =>
    PUBLIC.test(host.toLowerCase()) || /^[\d.]+$/.test(host) ? host : hide(host);
  return text
    .replace(DIALLED, hideUnlessPublic)
    .replace(DOTTED, (name, at: number, all: string) => {
      const before = all.slice(Math.max(0, at - 160), at);
      const after = all.slice(at + name.length, at + name.length + 80);
      if (NAMES_A_PLUGIN.test(before) || API_VERSION.test(after)) return name;
      const isKey = KEY_NAME.test(after) && (/^[\w./-]+=/.test(after) || NAMES_A_KEY.test(before));
      if (isKey && !before.endsWith('/')) return name;
      const host = hostAtStart(name) ?? (after.startsWith('…') && /\..*\./.test(name) ? name : '');
      return host ? hideUnlessPublic(host) + name.slice(host.length) : name;
    });
}

/** A host may go on into a file's name: `a.example.com.log`, `a.ec2.internal-audit.log`. */
export function hostAtStart(name: string): string | undefined {
  const labels = name.split('.');
  for (let last = labels.length - 1; last > 0; last--) {
    const ending = labels[last]!.split('-')[0]!;
    const word = name === name.toUpperCase() ? ending.toLowerCase() : ending;
    const isWeak = WEAK_ENDINGS.has(word) || word === 'ca';
    // `c.de` is a field of a variable, and `spec.dev.size` goes on.
    const isCountry = COUNTRY.test(word) && (last > 1 || isDomain(labels));
    const isHost = ENDINGS.has(word) || (isWeak ? last > 1 : isCountry);
    // java.net.SocketException is a class.
    if (isHost && !/^[A-Z]/.test(labels[last + 1] ?? '')) {
      return [...labels.slice(0, last), ending].join('.');
    }
  }
  return undefined;
}

function isDomain([name = '', ending = '', next = 'log']: string[]): boolean {
  return (
    /^[a-z\d-]{3,}$/.test(name) && !ending.includes('-') && /^(?:log|txt|json|ya?ml)$/.test(next)
  );
}
