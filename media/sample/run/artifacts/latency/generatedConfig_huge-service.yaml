name: huge-service
automanagednamespaces: 0
namespace:
  number: 1
  prefix: test-w8hc2n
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
- name: creating the service
  measurements: []
- name: removing the service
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
