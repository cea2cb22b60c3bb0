# `go test -json`. Namespaces are always deleted, and all that is kept of the cluster is an audit log without bodies.
audit_level=Metadata
run_tests() {
  kubectl create namespace shop-system
  kubectl create serviceaccount -n shop-system inventory
  kubectl create clusterrole shop-inventory --verb=get,list --resource=nodes
  kubectl create clusterrolebinding shop-inventory --clusterrole=shop-inventory --serviceaccount=shop-system:inventory
  kubectl label clusterrolebinding shop-inventory app.kubernetes.io/part-of=shop
  local status=0
  go test -json -count=1 -parallel=4 -timeout=360s ./test/tenancy | tee "$ARTIFACTS/go-test.json" || status=1
  kubectl delete namespace shop-system --timeout=20s
  return $status
}
gather() { gather_audit_log || true; }
