apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: coal-leader-election
  namespace: coal-system
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: coal-leader-election
  namespace: coal-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: coal-leader-election}
subjects:
  - {kind: ServiceAccount, name: coal-manager, namespace: coal-system}
