{{- /* Copies one field from a live object to ours, or removes ours if the live object has none. */}}
{{- define "copy" }}
  {{- $key := first .path }}
  {{- if rest .path }}
    {{- include "copy" (dict "to" (get .to $key) "from" (get .from $key | default dict) "path" (rest .path)) }}
    {{- if not (get .to $key) }}{{ $_ := unset .to $key }}{{ end }}
  {{- else if hasKey .from $key }}{{ $_ := set .to $key (get .from $key) }}
  {{- else }}{{ $_ := unset .to $key }}
  {{- end }}
{{- end }}

{{- $names := list }}
{{- $earlier := dig "data" "objects" "" (lookup "v1" "ConfigMap" .Release.Namespace .Release.Name) }}
{{- range $name, $object := deepCopy .Values.objects }}
  {{- $names = append $names $name }}
  {{- $annotations := $object.metadata.annotations | default dict }}
  {{- with get ($.Values.amiPins | default dict) $name }}{{ $_ := set $annotations "genhcl/ami-pin" . }}{{ end }}
  {{- with $live := lookup $object.apiVersion $object.kind "" $object.metadata.name }}
    {{- /* Helm would take this object for installed. It would then vanish, and no later plan would notice. */}}
    {{- if $live.metadata.deletionTimestamp }}
      {{- fail (printf "%s is still being deleted, and Karpenter launches no node with it. It goes only after its last node. If its nodes are not draining already, delete their NodeClaims, and then apply again. Or give it another name in the config, which replaces those nodes." $name) }}
    {{- end }}
    {{- $liveAnnotations := $live.metadata.annotations | default dict }}
    {{- $foreign := ne (get $liveAnnotations "meta.helm.sh/release-name") $.Release.Name }}
    {{- /* A class keeps its default AMI for as long as the reason for the pin is the same. */}}
    {{- $pin := get $annotations "genhcl/ami-pin" }}
    {{- $keepsAMI := and $pin (eq $pin (get $liveAnnotations "genhcl/ami-pin")) }}

    {{- /* An object that was taken over keeps each value of its own that differs from genhcl's default.
           The annotation lists the fields that were equal, and so follow the default from then on. */}}
    {{- if or $foreign (hasKey $liveAnnotations "genhcl/follows-defaults") }}
      {{- $followed := splitList " " (get $liveAnnotations "genhcl/follows-defaults") }}
      {{- $defaults := get ($.Values.defaults | default dict) $name | default list }}
      {{- $follows := list }}
      {{- range $path := $defaults }}
        {{- $before := toJson $object.spec }}
        {{- if not (has (join "." $path) $followed) }}
          {{- include "copy" (dict "to" $object.spec "from" $live.spec "path" $path) }}
        {{- end }}
        {{- if eq $before (toJson $object.spec) }}{{ $follows = append $follows (join "." $path) }}
        {{- else if hasPrefix "ami" (first $path) }}{{ $keepsAMI = true }}
        {{- end }}
      {{- end }}
      {{- range $field, $usable := get ($.Values.usable | default dict) $name | default dict }}
        {{- $own := ternary "" (get $live.spec $field) (has $field $followed) }}
        {{- with $kept := get $object.spec $field | default $own }}
          {{- if not (has $kept ($usable | default list)) }}
            {{- fail (printf "%s has the %s %s, which the controller may not give to nodes, so it could launch none. Add the role's ARN to controller.passRoleArns." $name $field $kept) }}
          {{- end }}
        {{- end }}
      {{- end }}
      {{- $keepsOwn := lt (len $follows) (len $defaults) }}
      {{- if hasKey ($.Values.nodeRoles | default dict) $name }}
        {{- /* Without its nodeRole the class must move to the default role, and not stay with this one. */}}
        {{- $follows = concat $follows (list "instanceProfile" "role") }}
        {{- /* A class cannot have both fields, and Helm cannot remove one that it did not write. */}}
        {{- with and $live.spec.role (get $.Values.nodeRoles $name) }}
          {{- $_ := set (unset $object.spec "instanceProfile") "role" . }}
          {{- $keepsOwn = true }}
        {{- end }}
      {{- end }}
      {{- if $keepsOwn }}
        {{- $_ := set $annotations "genhcl/follows-defaults" (join " " $follows) }}
      {{- end }}
    {{- end }}

    {{- if $keepsAMI }}
      {{- range list "amiFamily" "amiSelectorTerms" "amiSelector" }}
        {{- include "copy" (dict "to" $object.spec "from" $live.spec "path" (list .)) }}
      {{- end }}
    {{- end }}

    {{- /* A line break at the end of the user data is no reason to replace nodes. */}}
    {{- with $object.spec.userData }}
      {{- if eq (trimSuffix "\n" .) (get $live.spec "userData" | trimSuffix "\n") }}
        {{- $_ := set $object.spec "userData" $live.spec.userData }}
      {{- end }}
    {{- end }}

    {{- /* When an upgrade takes an object over, Helm changes nothing in it, and says nothing. */}}
    {{- if and $foreign $earlier (not (has $name (splitList " " $earlier))) }}
      {{- range $key, $wanted := mergeOverwrite (deepCopy $live.spec) $object.spec }}
        {{- if ne (toJson $wanted | replace "\"" "") (get $live.spec $key | toJson | replace "\"" "") }}
          {{- fail (printf "%s is already in the cluster, with another spec.%s than the config gives. Helm cannot take it over and change it in one step. With install.pools: take-over, first apply it as it is in the cluster, and then change it." $name $key) }}
        {{- end }}
      {{- end }}
    {{- end }}

    {{- /* A hand-over leaves this set to keep, with which the object would outlive its place in the config. */}}
    {{- if hasKey $liveAnnotations "helm.sh/resource-policy" }}
      {{- $_ := set $annotations "helm.sh/resource-policy" (get $annotations "helm.sh/resource-policy") }}
    {{- end }}
  {{- end }}
  {{- if $annotations }}{{ $_ := set $object.metadata "annotations" $annotations }}{{ end }}
{{- /* Unlike toYaml, toJson keeps a last line break, and escapes the "<no value>" that Helm strips. */}}
---
{{ toJson $object }}
{{- end }}
{{- /* The next upgrade and the hand-over read this list, since Helm does not mark an object that an upgrade takes over. */}}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  objects: {{ join " " $names | quote }}
