{{/* The Secret that holds one generation of the etcd key. Takes (list name generation). */}}
{{- define "etcdKeySecret" -}}
{{ first . }}-etcd-encryption-key{{ with int (last .) }}-{{ . }}{{ end }}
{{- end -}}

{{- define "githubSecret" -}}
{{ .Values.github.existingSecret | default (printf "hcp-%s-github-oauth-idp" .Values.name) }}
{{- end -}}

{{/* A service's host name under the provider domain. Takes (list prefix values). */}}
{{- define "hostname" -}}
{{ first . }}-{{ (last .).name }}.{{ (last .).providerDomain }}
{{- end -}}
