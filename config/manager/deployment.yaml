apiVersion: apps/v1
kind: Deployment
metadata:
  name: coal-manager
  namespace: coal-system
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: coal-manager}
  template:
    metadata:
      labels: {app.kubernetes.io/name: coal-manager}
    spec:
      serviceAccountName: coal-manager
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: manager
          image: coal-manager:dev
          args:
            - --runner-image=coal-runner:dev
            - --kettle-image=coal-runner-kettle:dev
            - --leader-elect
            - --health-probe-bind-address=:8081
          livenessProbe:
            httpGet: {path: /healthz, port: 8081}
          readinessProbe:
            httpGet: {path: /readyz, port: 8081}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
