# Made up for the sample run: one Service in front of many pods.
{{$endpoints := DefaultParam .CL2_ENDPOINTS 800}}

name: huge-service
namespace:
  number: 1
tuningSets:
- name: OneAtATime
  parallelismLimitedLoad:
    parallelismLimit: 1
steps:
- module:
    path: modules/measurements.yaml
    params:
      action: start
{{range $replicas := (Loop 2)}}
- name: {{if eq $replicas 0}}creating{{else}}removing{{end}} the service
  phases:
  - namespaceRange:
      min: 1
      max: 1
    replicasPerNamespace: {{SubtractInt 1 $replicas}}
    tuningSet: OneAtATime
    objectBundle:
    - basename: storefront
      objectTemplatePath: storefront.yaml
      templateFillMap:
        Replicas: {{$endpoints}}
{{end}}
- module:
    path: modules/measurements.yaml
    params:
      action: gather
