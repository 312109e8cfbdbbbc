apiVersion: v1
kind: ServiceAccount
metadata:
  name: coal-manager
  namespace: coal-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: coal-manager
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: coal-manager}
subjects:
  - {kind: ServiceAccount, name: coal-manager, namespace: coal-system}
