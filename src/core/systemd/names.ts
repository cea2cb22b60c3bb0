const UNIT_NAME =
  /^([^@/]+)(?:@([^/]*))?\.(service|socket|timer|slice|target|mount|automount|swap|path)$/;

export function isUnitName(name: string): boolean {
  return UNIT_NAME.test(name);
}

export function isService(name: string): boolean {
  return name.endsWith('.service');
}

/** As `systemctl` does, takes a bare name for a service. */
export function fullUnitName(name: string): string {
  return isUnitName(name) ? name : `${name}.service`;
}

/** `a@.service` for `a@i.service`. */
export function templateName(name: string): string | undefined {
  const [, prefix, instance, type] = UNIT_NAME.exec(name) ?? [];
  return instance ? `${prefix}@.${type}` : undefined;
}

/** Gives a template the instance of `name`; any other name stays as it is. */
export function instantiate(template: string, name: string): string {
  return template.replace('@.', () => `@${UNIT_NAME.exec(name)?.[2] ?? ''}.`);
}

/** The folders that may hold a unit's drop-ins, but for the type-wide one; most specific first. */
export function dropInFolders(name: string): string[] {
  const [, prefix = '', instance, type] = UNIT_NAME.exec(name) ?? [];
  const template = templateName(name);
  const dash = prefix.slice(0, -1).lastIndexOf('-');
  const shorter = `${prefix.slice(0, dash + 1)}${instance ? `@${instance}` : ''}.${type}`;
  return [
    ...new Set([
      `${name}.d`,
      ...(template ? dropInFolders(template) : []),
      ...(dash > 0 ? dropInFolders(shorter) : []),
    ]),
  ];
}

export function typeWideFolder(name: string): string {
  return `${name.slice(name.lastIndexOf('.') + 1)}.d`;
}

/** Drop-ins apply in the byte order of their file names, so the greater name wins. */
export function compareDropInNames(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}

/** `name` with a prefix that makes it sort after `rival`. */
export function nameSortingAfter(name: string, rival: string): string {
  const stem = name.replace(/^\d+[-_]/, '');
  const candidates = ['90-', '99-', 'zz-', 'zzz-'].map((prefix) => prefix + stem);
  return (
    candidates.find((candidate) => compareDropInNames(candidate, rival) > 0) ??
    `${rival.replace(/\.conf$/, '')}_${stem}`
  );
}
