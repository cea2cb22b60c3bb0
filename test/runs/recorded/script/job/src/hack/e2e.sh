set -eux
kubectl run stray --image=registry.example.test/stray:9
kubectl create namespace orders
kubectl create deployment -n orders api --image=registry.example.test/toolbox:1.0
kubectl rollout status -n orders deployment/api --timeout=60s
kubectl set resources -n orders deployment/api --requests=memory=900Gi
kubectl rollout status -n orders deployment/api --timeout=30s
echo done
