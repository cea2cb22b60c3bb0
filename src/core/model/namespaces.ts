const SYSTEM_NAMESPACE =
  /^(?:kube-(?:system|public|node-lease|flannel)|openshift(?:-.+)?|local-path-storage|(?:calico|tigera|gke|gmp|aks)-.+)$/;

/** Holds the cluster's own parts, which no test makes. */
export function isSystemNamespace(name: string): boolean {
  return SYSTEM_NAMESPACE.test(name);
}
