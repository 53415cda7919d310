{{- /* Fails if something in the cluster shows that it is not the config's. It installs nothing. */}}
{{- $advice := "Nothing was installed there. Point the Helm provider, or install.context, at the right cluster." }}
{{- with .Values.cluster }}
  {{- if .configMap }}
    {{- with $found := dig "data" .key "" (lookup "v1" "ConfigMap" "kube-system" .configMap) | nospace }}
      {{- /* While a certificate authority is rotated, one certificate in common is enough. */}}
      {{- $matches := false }}
      {{- range nospace $.Values.cluster.holds | splitList "-----ENDCERTIFICATE-----" | compact }}
        {{- $matches = or $matches (contains . $found) }}
      {{- end }}
      {{- if not $matches }}
        {{- fail (printf "Helm is connected to another cluster than the config's, as the ConfigMap kube-system/%s shows. %s" $.Values.cluster.configMap $advice) }}
      {{- end }}
    {{- end }}
  {{- else }}
    {{- $ids := list }}
    {{- range (lookup "v1" "Node" "" "").items }}{{ $ids = append $ids (dig "spec" "providerID" "" .) }}{{ end }}
    {{- if and $ids (not (contains (lower .holds) (join " " $ids | lower))) }}
      {{- fail (printf "Helm is connected to another cluster than the config's, since none of its nodes is in %s. %s" .holds $advice) }}
    {{- end }}
  {{- end }}
{{- end }}
