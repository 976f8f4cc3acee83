{{- $v := .Values }}
{{- $generation := int $v.etcd.keyGeneration }}
{{- $keys := list (list $generation (required "secrets.etcdKey is required" $v.secrets.etcdKey)) }}
{{- if $generation }}
{{- $keys = append $keys (list (sub $generation 1) (required "secrets.etcdBackupKey is required after a rotation" $v.secrets.etcdBackupKey)) }}
{{- end }}
{{- range $keys }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "etcdKeySecret" (list $v.name (first .)) | toJson }}
  namespace: {{ toJson $.Release.Namespace }}
  labels:
    hypershift.openshift.io/safe-to-delete-with-cluster: "true"
type: Opaque
# Other bytes under the same name would leave etcd unreadable.
immutable: true
data:
  key: {{ last . | toJson }}
{{- end }}
{{- if and $v.github (not $v.github.existingSecret) }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "githubSecret" . | toJson }}
  namespace: {{ toJson .Release.Namespace }}
type: Opaque
data:
  clientID: {{ b64enc $v.github.clientID | toJson }}
  clientSecret: {{ required "the GitHub client secret is empty" $v.secrets.githubClientSecret | toJson }}
{{- end }}
{{- with $v.vault }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ printf "%s-vault-approle-secret" $v.name | toJson }}
  namespace: {{ toJson .namespace }}
type: Opaque
data:
  role_id: {{ b64enc .roleID | toJson }}
  secret_id: {{ required "secrets.vaultSecretID is required with vault" $v.secrets.vaultSecretID | toJson }}
{{- end }}
