<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
<testsuite name="operator" tests="2" failures="1" time="2461">
  <testcase name="Run multi-stage test e2e-vsphere - e2e-vsphere-ipi-install-install container test" time="2400">
    <failure message="">level=info msg=Waiting up to 40m0s (until 10:40AM) for the cluster at https://api.ci-7x2.example.test:6443 to initialize...
level=error msg=Cluster operator authentication Available is False with OAuthServerRouteEndpointAccessibleController_ResourceNotFound: OAuthServerRouteEndpointAccessibleControllerAvailable: failed to retrieve route from cache: route.route.openshift.io "oauth-openshift" not found
level=error msg=Cluster operator console Available is False with RouteHealth_RouteNotAdmitted: RouteHealthAvailable: console route is not admitted
level=error msg=Cluster operator ingress Available is False with IngressUnavailable: The "default" ingress controller reports Available=False: IngressControllerUnavailable: One or more status conditions indicate unavailable: DeploymentAvailable=False (DeploymentUnavailable: The deployment has Available status condition set to False (reason: MinimumReplicasUnavailable) with message: Deployment does not have minimum availability.)
level=error msg=Cluster operator ingress Degraded is True with IngressDegraded: The "default" ingress controller reports Degraded=True: DegradedConditions: One or more other status conditions indicate a degraded state: DeploymentReplicasMinAvailable=False (DeploymentMinimumReplicasNotMet: 0/2 of replicas are available, max unavailable is 1: Some pods are not scheduled: Pod "router-default-58d56594bb-d4k7p" cannot be scheduled: 0/3 nodes are available: 3 node(s) had untolerated taint {node-role.kubernetes.io/master: }. preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.. Pod "router-default-58d56594bb-zt2mx" cannot be scheduled: 0/3 nodes are available: 3 node(s) had untolerated taint {node-role.kubernetes.io/master: }. preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.. Make sure you have sufficient worker nodes.)
level=info msg=Cluster operator insights Disabled is True with NoToken: Health reporting is disabled
level=error msg=Cluster initialization failed because one or more operators are not functioning properly.
level=error msg=failed to initialize the cluster: Cluster operators authentication, console, ingress are not available
Installer exit with code 6</failure></testcase>
  <testcase name="Run multi-stage test e2e-vsphere - e2e-vsphere-gather-extra container test" time="61"></testcase>
</testsuite>
</testsuites>
