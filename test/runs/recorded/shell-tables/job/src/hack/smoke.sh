#!/bin/bash
# Smoke tests. Each runs in its own namespace, which stays if the test fails.
IMAGE=registry.example.test/toolbox:1.0
WAIT=15s
SERVE='command: [sh, -c, "echo ok >/tmp/index.html; exec httpd -f -p 8080 -h /tmp"], readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}'

log() { echo "[$(date -u +%FT%TZ)] $*"; }
die() { log "ERROR: $*"; exit 1; }
k() { kubectl -n "$NS" "$@"; }

deploy() { # NAME REPLICAS CONTAINER_FIELDS POD_FIELDS
  k apply -f - <<YAML
apiVersion: apps/v1
kind: Deployment
metadata: {name: $1}
spec:
  replicas: $2
  selector: {matchLabels: {app: $1}}
  template:
    metadata: {labels: {app: $1}}
    spec: {terminationGracePeriodSeconds: 1, containers: [{name: $1, image: "$IMAGE", ${3:-}}], ${4:-}}
YAML
}

test_homepage() {
  deploy web 1 "$SERVE"
  k rollout status deployment/web --timeout=25s
}

test_node_metrics() {
  kubectl create namespace monitoring
  kubectl apply -n monitoring -f - <<YAML
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: node-exporter}
spec:
  selector: {matchLabels: {app: node-exporter}}
  template:
    metadata: {labels: {app: node-exporter}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: exporter, image: "$IMAGE", ports: [{containerPort: 9100, hostPort: 9100}]}]
YAML
  kubectl rollout status -n monitoring daemonset/node-exporter --timeout=25s
}

test_checkout_settings() {
  k create configmap checkout-env --from-literal=DB_URL=postgres://db/shop
  deploy checkout 1 'env: [{name: DB, valueFrom: {configMapKeyRef: {name: checkout-env, key: DATABASE_URL}}}]'
  k rollout status deployment/checkout --timeout=$WAIT
}

test_rollback() {
  deploy web 1 "$SERVE"
  k rollout status deployment/web --timeout=25s
  k set image deployment/web web=registry.example.test/shop/web:broken
  if k rollout status deployment/web --timeout=5s; then die "a broken release went out"; fi
  k rollout undo deployment/web
  k rollout status deployment/web --timeout=25s
}

test_accounts_upgrade() {
  deploy accounts 1 "$SERVE" "initContainers: [{name: migrate, image: \"$IMAGE\", command: [sh, -c, \"cat /migrations/0042.sql\"]}]"
  k wait --for=condition=Available deployment/accounts --timeout=$WAIT >/dev/null 2>&1 || die "upgrade did not finish"
}

test_search_api() {
  deploy search 1 "$SERVE"
  k rollout status deployment/search --timeout=25s
  k apply -f - <<<'{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "search"}, "spec": {"selector": {"app": "search-api"}, "ports": [{"port": 80, "targetPort": 8080}]}}'
  local address end=$((SECONDS + 12))
  address=$(k get service search -o jsonpath='{.spec.clusterIP}')
  while ((SECONDS < end)); do
    if on-node worker timeout 2 busybox wget -q -O- "http://$address/" >/dev/null 2>&1; then return 0; fi
    sleep 1
  done
  die "no answer from http://$address/"
}

test_release_label() {
  k create configmap release --from-literal=version=v2.7.0
  local version
  version=$(k get configmap release -o jsonpath='{.data.version}')
  [ "$version" = 2.7.0 ] || die "expected version 2.7.0, got $version"
}

test_edge_agent() {
  deploy edge-agent 1 'ports: [{containerPort: 9100, hostPort: 9100}]'
  k wait --for=condition=Available deployment/edge-agent --timeout=$WAIT
}

test_high_availability() {
  deploy cart 2 "$SERVE" 'affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: cart}}}]}}'
  k rollout status deployment/cart --timeout=$WAIT
}

test_uploads() {
  k apply -f - <<<'{"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "media-files"}, "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}}'
  deploy uploader 1 'volumeMounts: [{name: data, mountPath: /data}]' 'volumes: [{name: data, persistentVolumeClaim: {claimName: media-files}}]'
  k wait --for=condition=Available deployment/uploader --timeout=$WAIT >/dev/null 2>&1 || die "gave up after $WAIT"
}

test_maintenance_mode() {
  deploy web 1 "$SERVE"
  k rollout status deployment/web --timeout=25s
  kubectl cordon worker
  sleep 2
  [ "$(k get deployment web -o jsonpath='{.status.readyReplicas}')" = 1 ] || die "the site went down"
}

test_newsletter() {
  deploy newsletter 1
  k rollout status deployment/newsletter --timeout=$WAIT
}

test_changelog() {
  grep -q '^## 2.7.0' CHANGELOG.md || die "CHANGELOG.md has no entry for 2.7.0"
}

escape() { sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g; s/"/\&quot;/g'; }
cases=$(mktemp) output=$(mktemp) total=0 failures=0 began=$(date -u +%FT%T)
for name in homepage node_metrics checkout_settings rollback accounts_upgrade search_api release_label edge_agent \
  high_availability uploads maintenance_mode newsletter changelog; do
  NS=smoke-${name//_/-} start=$SECONDS total=$((total + 1))
  log "Running test_$name"
  (set -e; kubectl create namespace "$NS"; "test_$name") 2>&1 | tee "$output"
  status=${PIPESTATUS[0]} took=$((SECONDS - start))
  echo "<testcase classname=\"smoke\" name=\"test_$name\" time=\"$took\">" >>"$cases"
  if [ "$status" = 0 ]; then
    kubectl delete namespace "$NS" --wait=false >/dev/null
    log "PASS: test_$name (${took}s)"
  else
    failures=$((failures + 1))
    log "FAIL: test_$name (${took}s)"
    echo "<failure message=\"exit status $status\">$(tail -n 5 "$output" | escape)</failure>" >>"$cases"
  fi
  echo "<system-out>$(escape <"$output")</system-out></testcase>" >>"$cases"
done
{
  echo '<?xml version="1.0" encoding="UTF-8"?>'
  echo "<testsuite name=\"smoke\" tests=\"$total\" failures=\"$failures\" timestamp=\"$began\" time=\"$SECONDS\">"
  cat "$cases"
  echo '</testsuite>'
} >"$ARTIFACTS/junit_smoke.xml"
log "$failures of $total tests failed"
[ "$failures" = 0 ]
