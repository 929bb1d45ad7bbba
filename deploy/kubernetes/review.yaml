apiVersion: apps/v1
kind: Deployment
metadata: {name: homepager-review}
spec:
  replicas: 1
  selector: {matchLabels: {app: homepager-review}}
  template:
    metadata:
      labels: {app: homepager-review}
    spec:
      securityContext: {runAsNonRoot: true}
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: review
          image: homepager
          args: [review, --host, 0.0.0.0, --port, "8765", --no-browser]
          envFrom: [{secretRef: {name: homepager}}]
          ports: [{name: http, containerPort: 8765}]
          readinessProbe: {tcpSocket: {port: http}}
          resources:
            requests: {cpu: 250m, memory: 1Gi}
          securityContext: {allowPrivilegeEscalation: false}
---
apiVersion: v1
kind: Service
metadata: {name: homepager-review}
spec:
  selector: {app: homepager-review}
  ports: [{port: 8765, targetPort: http}]
