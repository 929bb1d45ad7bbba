# Needs Redis, PostgreSQL, object storage and a Secret named homepager. See docs/operations.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [worker.yaml, review.yaml, recrawl.yaml]
images:
  - name: homepager
    newName: registry.example/homepager
    newTag: 0.1.0
