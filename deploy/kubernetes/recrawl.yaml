apiVersion: batch/v1
kind: CronJob
metadata: {name: homepager-recrawl}
spec:
  schedule: "0 3 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          securityContext: {runAsNonRoot: true}
          automountServiceAccountToken: false
          enableServiceLinks: false
          containers:
            - name: recrawl
              image: homepager
              args: [recrawl, --budget, "1000000"]
              envFrom: [{secretRef: {name: homepager}}]
              resources:
                requests: {cpu: "1", memory: 3Gi}
              securityContext: {allowPrivilegeEscalation: false}
