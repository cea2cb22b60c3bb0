/** Endings that make a dotted name a host. None is a common file extension. */
const ENDINGS = new Set(
  `com net org io edu gov mil int biz cloud internal local localdomain lan corp intra intranet svc
   arpa invalid goog aws azure`.split(/\s+/),
);
/** Endings that also end file names and fields, such as `e2e.test`: they need three labels. */
const WEAK_ENDINGS = new Set(
  `test example dev app info home lab ai co me us uk de fr nl eu cn jp in ca au br ch se no fi cz
   ru kr es it il nz sg`.split(/\s+/),
);
/** API groups, label prefixes, module paths and public registries, which are nobody's machine. */
const PUBLIC =
  /(?:^|\.)(?:(?:x-)?k8s\.io|kubernetes\.io|coreos\.com|cncf\.io|metal3\.io|etcd\.io|golang\.org|go\.uber\.org|opentelemetry\.io|freedesktop\.org)$|^(?:[\w-]+\.){0,3}openshift\.io$|^(?:github\.com|quay\.io|docker\.io|ghcr\.io|gcr\.io|mcr\.microsoft\.com|kubernetes\.azure\.com|localhost|kubernetes\.default(?:\.svc(?:\.cluster\.local)?)?|cluster\.local)$/;
const DOTTED = /(?<![a-z\d-])[a-z\d][a-z\d-]{0,62}(?:\.[a-z\d][a-z\d-]{0,127}){1,12}/gi;
const DIALLED =
  /(?<=:\/\/(?:[^\s/@]{1,100}@)?|\blookup (?=\S{1,253} on |\S{1,253}: no such)|\bdial tcp (?=\S{1,253}:\d))[a-z\d][a-z\d.-]*(?![\w.-]*@|:\[redacted)/gi;
const API_VERSION = /^\/v\d+(?:(?:alpha|beta)\d+)?(?![\w.])/;

/** Replaces the names of hosts that are fully qualified, or that are dialled. */
export function replaceHosts(text: string, hide: (host: string) => string): string {
  const hideUnlessPublic = (host: string): string =>
    PUBLIC.test(host.toLowerCase()) || /^[\d.]+$/.test(host) ? host : hide(host);
  return text
    .replace(DIALLED, hideUnlessPublic)
    .replace(DOTTED, (name, at: number, all: string) => {
      const before = all.slice(Math.max(0, at - 12), at);
      const after = all.slice(at + name.length, at + name.length + 16);
      if (/apis\/$|group\W{1,5}$/i.test(before) || API_VERSION.test(after)) return name;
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
    const isHost = ENDINGS.has(word) || (WEAK_ENDINGS.has(word) && last > 1);
    // java.net.SocketException is a class.
    if (isHost && !/^[A-Z]/.test(labels[last + 1] ?? '')) {
      return [...labels.slice(0, last), ending].join('.');
    }
  }
  return undefined;
}
