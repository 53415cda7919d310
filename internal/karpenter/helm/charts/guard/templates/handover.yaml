{{- /* Takes the place of a release's chart once install.crds or install.pools is skip. It prints the
       release's objects as they are in the cluster, marked so that Helm never deletes them. */}}
{{- if and .Values.handOver .Release.IsUpgrade }}
  {{- $listed := dig "data" "objects" "" (lookup "v1" "ConfigMap" .Release.Namespace .Release.Name) | splitList " " }}
  {{- $objects := list }}
  {{- range $crd := (lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "").items }}
    {{- if eq $.Values.handOver "crds" }}
      {{- $objects = append $objects $crd }}
    {{- else if hasPrefix "karpenter." $crd.spec.group }}
      {{- range $crd.spec.versions }}
        {{- if .storage }}
          {{- $objects = concat $objects (lookup (printf "%s/%s" $crd.spec.group .name) $crd.spec.names.kind "" "").items }}
        {{- end }}
      {{- end }}
    {{- end }}
  {{- end }}

  {{- range $objects }}
    {{- $annotations := .metadata.annotations | default dict }}
    {{- $owner := list (get $annotations "meta.helm.sh/release-namespace") (get $annotations "meta.helm.sh/release-name") }}
    {{- if or (deepEqual $owner (list $.Release.Namespace $.Release.Name)) (has (printf "%s/%s" .kind .metadata.name) $listed) }}
      {{- /* These belong to Karpenter and kubectl, and Helm removes whatever it has printed and later drops. */}}
      {{- range keys $annotations }}
        {{- if regexMatch "-hash(-version)?$|^(compatibility.karpenter|kubectl)" . }}{{ $_ := unset $annotations . }}{{ end }}
      {{- end }}
      {{- $_ := set $annotations "helm.sh/resource-policy" "keep" }}
      {{- if eq $.Values.handOver "pools" }}{{ $_ := set $annotations "genhcl/follows-defaults" "" }}{{ end }}
      {{- $metadata := set (pick .metadata "name" "labels") "annotations" $annotations }}
---
{{ toJson (set (pick . "apiVersion" "kind" "spec") "metadata" $metadata) }}
    {{- end }}
  {{- end }}
{{- end }}
