apiVersion: apps/v1
kind: Deployment
metadata: {name: homepager-worker}
spec:
  replicas: 4
  selector: {matchLabels: {app: homepager-worker}}
  template:
    metadata:
      labels: {app: homepager-worker}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9400"}
    spec:
      securityContext: {runAsNonRoot: true}
      automountServiceAccountToken: false
      # A Service would otherwise add HOMEPAGER_* variables of its own.
      enableServiceLinks: false
      containers:
        - name: worker
          image: homepager
          args: [worker, --metrics, "0.0.0.0:9400"]
          envFrom: [{secretRef: {name: homepager}}]
          env: [{name: HOMEPAGER_LOG_JSON, value: "1"}]
          ports: [{name: metrics, containerPort: 9400}]
          livenessProbe:
            httpGet: {path: /health, port: metrics}
            initialDelaySeconds: 15
            periodSeconds: 30
            timeoutSeconds: 10
          resources:
            requests: {cpu: "2", memory: 3Gi}
            # A page in Chromium may take 1 GiB before it is ended.
            limits: {memory: 6Gi}
          # Chromium's sandbox needs user namespaces, which the seccomp profile RuntimeDefault refuses.
          securityContext: {allowPrivilegeEscalation: false}
