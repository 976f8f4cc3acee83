{{- $v := .Values }}
{{- range $name, $pool := $v.nodePools }}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata:
  name: {{ printf "%s-%s" $v.name $name | toJson }}
  namespace: {{ toJson $.Release.Namespace }}
spec:
  clusterName: {{ toJson $v.name }}
  arch: {{ toJson $pool.arch }}
  release:
    image: {{ toJson $pool.releaseImage }}
  management:
    autoRepair: true
    upgradeType: Replace
  nodeDrainTimeout: {{ toJson $pool.drainTimeout }}
  {{- if $pool.autoscaling }}
  autoScaling: {{ toJson $pool.autoscaling }}
  {{- else }}
  replicas: {{ toJson $pool.replicas }}
  {{- end }}
  {{- with $pool.labels }}
  nodeLabels: {{ toJson . }}
  {{- end }}
  {{- with $pool.taints }}
  taints: {{ toJson . }}
  {{- end }}
  platform:
    type: AWS
    aws:
      instanceType: {{ toJson $pool.instanceType }}
      instanceProfile: {{ toJson $v.aws.instanceProfile }}
      securityGroups:
        - id: {{ toJson $v.aws.securityGroupID }}
      subnet:
        id: {{ toJson $pool.subnetID }}
      rootVolume:
        size: {{ toJson $pool.diskGiB }}
        type: gp3
        encrypted: true
{{- end }}
