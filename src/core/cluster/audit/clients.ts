/** Programs that people and tests run, whatever account they use. */
const TEST_AGENT =
  /^(?:kubectl|oc|helm|[\w.-]+\.test|openshift-tests|ginkgo|clusterloader2?|kube-burner|chainsaw|kubectl-kuttl|curl|python[\w-]*|OpenAPI-Generator|Swagger-Codegen)(?:\.exe)?(?:\/|$)/i;
const CONTROLLER_AGENT =
  /^(?:kube(?:let|-[a-z-]+)|hyperkube|k3s|rke2|manager|[\w.-]*(?:controller|operator)[\w.-]*)(?:\/|$)/;
const SYSTEM_USER = /^system:(?!admin$|anonymous$|unsecured$)/;

/** Whether a request came from a part of the cluster, and so from no test. */
export function isController(user: string, agent: string): boolean {
  if (TEST_AGENT.test(agent)) return false;
  return SYSTEM_USER.test(user) || CONTROLLER_AGENT.test(agent);
}
