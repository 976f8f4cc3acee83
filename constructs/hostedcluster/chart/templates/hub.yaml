{{- /*
The hub makes the ManagedCluster once the control plane is up, and this Job then labels it.
It is not a hook: Terraform answers a failed install by replacing the release, and so the cluster.
*/}}
{{- with .Values.hub }}
{{- $group := "cluster.open-cluster-management.io" }}
{{- $setLabel := printf "%s/clusterset" $group }}
{{- $name := printf "%s-labeller" $.Values.name }}
{{- $role := printf "%s:%s" $.Release.Namespace $name }}
{{- $target := printf "managedclusters.%s/%s" $group $.Values.name }}
{{- $labels := deepCopy (.labels | default dict) }}
{{- if .clusterSet }}
{{- $_ := set $labels $setLabel .clusterSet }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ toJson $name }}
  namespace: {{ toJson $.Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ toJson $role }}
rules:
  - apiGroups: [{{ toJson $group }}]
    resources: [managedclusters]
    resourceNames: [{{ toJson $.Values.name }}]
    verbs: [get, patch]
  {{- if .clusterSet }}
  {{- $current := "default" }}
  {{- if $.Capabilities.APIVersions.Has (printf "%s/v1/ManagedCluster" $group) }}
  {{- $current = dig "metadata" "labels" $setLabel $current (lookup (printf "%s/v1" $group) "ManagedCluster" "" $.Values.name) }}
  {{- end }}
  # The hub's webhook asks for this right on the set that is left as well as the one that is joined.
  - apiGroups: [{{ toJson $group }}]
    resources: [managedclustersets/join]
    resourceNames: {{ list $current .clusterSet | uniq | toJson }}
    verbs: [create]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ toJson $role }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ toJson $role }}
subjects:
  - kind: ServiceAccount
    name: {{ toJson $name }}
    namespace: {{ toJson $.Release.Namespace }}
---
apiVersion: batch/v1
kind: Job
metadata:
  # A Job cannot be edited, so each revision has its own.
  name: {{ printf "%s-%d" $name $.Release.Revision | toJson }}
  namespace: {{ toJson $.Release.Namespace }}
spec:
  activeDeadlineSeconds: {{ toJson .deadlineSeconds }}
  template:
    spec:
      serviceAccountName: {{ toJson $name }}
      restartPolicy: OnFailure
      {{- with $.Values.tolerations }}
      tolerations: {{ toJson . }}
      {{- end }}
      {{- with $.Values.nodeSelector }}
      nodeSelector: {{ toJson . }}
      {{- end }}
      initContainers:
        - name: wait
          image: {{ toJson .image }}
          command: [kubectl]
          args:
            - wait
            - --for=create
            - --timeout={{ int .deadlineSeconds }}s
            - {{ toJson $target }}
          securityContext: &restricted
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      containers:
        - name: label
          image: {{ toJson .image }}
          command: [kubectl]
          args:
            - label
            - --overwrite
            - {{ toJson $target }}
            {{- range $key, $value := $labels }}
            - {{ printf "%s=%s" $key $value | toJson }}
            {{- end }}
          securityContext: *restricted
{{- end }}
