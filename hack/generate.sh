#!/usr/bin/env bash
# Writes the deep copies, the CRDs and the manager's ClusterRole. With --check, only says whether they are current.
set -euo pipefail
cd "$(dirname "$0")/.."

fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT
.tools/bin/controller-gen object crd paths=./api/v1alpha1 \
  output:object:dir="$fresh/api/v1alpha1" output:crd:dir="$fresh/config/crd"
.tools/bin/controller-gen rbac:roleName=coal-manager paths=./controllers output:rbac:dir="$fresh/config/rbac"

stale=0
while read -r file; do
  if [[ ${1:-} != --check ]]; then
    cp "$fresh/$file" "$file"
  elif ! diff --unified "$file" "$fresh/$file"; then
    echo "$file is out of date: run make generate" >&2
    stale=1
  fi
done < <(find "$fresh" -type f -printf '%P\n')
exit $stale
