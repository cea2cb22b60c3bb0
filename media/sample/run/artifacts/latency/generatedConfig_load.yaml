name: load
automanagednamespaces: 0
namespace:
  number: 24
  prefix: test-m4qz7d
steps:
- name: starting measurements
  measurements:
  - method: PodStartupLatency
    params:
      action: start
      threshold: 5s
    identifier: PodStartupLatency
  - method: APIResponsivenessPrometheus
    params:
      action: start
      allowedSlowCalls: 2
      enableViolations: true
      summaryName: APIResponsivenessPrometheus_simple
      useSimpleLatencyQuery: true
    identifier: APIResponsivenessPrometheusSimple
- name: creating deployments
  measurements: []
- name: scaling deployments
  measurements: []
- name: gathering measurements
  measurements:
  - method: PodStartupLatency
    params:
      action: gather
      threshold: 5s
    identifier: PodStartupLatency
  - method: APIResponsivenessPrometheus
    params:
      action: gather
      allowedSlowCalls: 2
      enableViolations: true
      summaryName: APIResponsivenessPrometheus_simple
      useSimpleLatencyQuery: true
    identifier: APIResponsivenessPrometheusSimple
