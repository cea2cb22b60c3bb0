---
apiVersion: v1
items: []
kind: EventList
metadata:
  resourceVersion: ""
