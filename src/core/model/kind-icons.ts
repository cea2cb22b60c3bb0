const ICONS: [kinds: RegExp, codicon: string][] = [
  [/^Pod$/, 'package'],
  [/^(?:Node|Machine)$/, 'server'],
  [/^Namespace$/, 'symbol-namespace'],
  [/Set$|^(?:Deployment|ReplicationController)/, 'layers'],
  [/Job$/, 'run-all'],
  [/^(?:Service|Endpoint\w+|Ingress|Route|NetworkPolicy|APIService)$/, 'plug'],
  [/Volume|^StorageClass$/, 'database'],
  [/^Secret$/, 'key'],
  [/^ConfigMap$/, 'settings'],
  [/^ServiceAccount$/, 'account'],
  [/Role|Webhook|Admission/, 'shield'],
  [/Operator$/, 'gear'],
];

/** The codicon that the side panel and the pages show for a kind. */
export function kindIcon(kind: string): string {
  return ICONS.find(([kinds]) => kinds.test(kind))?.[1] ?? 'symbol-method';
}
