# Made up for the sample run. Included twice: with action "start", then "gather".
{{$action := .action}}
{{$slowCalls := DefaultParam .CL2_SLOW_CALLS 2}}

steps:
- name: {{$action}}ing measurements
  measurements:
  - Identifier: PodStartupLatency
    Method: PodStartupLatency
    Params:
      action: {{$action}}
      labelSelector: app = storefront
      threshold: 5s
  - Identifier: APIResponsivenessPrometheusSimple
    Method: APIResponsivenessPrometheus
    Params:
      action: {{$action}}
      enableViolations: true
      useSimpleLatencyQuery: true
      summaryName: APIResponsivenessPrometheus_simple
      allowedSlowCalls: {{$slowCalls}}
