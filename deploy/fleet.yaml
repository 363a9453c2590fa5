# It needs the key that your matchmaker issues tokens with:
#   kubectl create secret generic fairshot --from-file=key=server.key
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: fairshot
spec:
  replicas: 2
  scheduling: Packed
  template:
    spec:
      # One for each match, in order, from 7777 up.
      ports:
        - name: default
          portPolicy: Dynamic
          protocol: UDP
          containerPort: 7777
      health:
        initialDelaySeconds: 30 # time to load the level
        periodSeconds: 5
        failureThreshold: 3
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "9100"
        spec:
          containers:
            - name: fairshot
              image: fairshot # replace it with your registry's
              env:
                - name: FAIRSHOT_KEY
                  valueFrom:
                    secretKeyRef: { name: fairshot, key: key }
              resources:
                # No limit on the processor: throttling would make ticks late.
                requests: { cpu: 250m, memory: 128Mi }
                limits: { memory: 512Mi }
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
