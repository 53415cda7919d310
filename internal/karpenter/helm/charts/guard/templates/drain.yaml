{{- /* Makes this release impossible to uninstall while a NodeClaim exists. Helm deletes the ConfigMap
       before anything else, and the policy refuses that. The policy's API needs Kubernetes 1.30. */}}
{{- if and .Values.nodeClaims (.Capabilities.APIVersions.Has "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy") }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ .Release.Name }}
spec:
  # Without the CRD there is no NodeClaim either.
  failurePolicy: Ignore
  paramKind: {apiVersion: {{ .Values.nodeClaims }}, kind: NodeClaim}
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [DELETE], resources: [configmaps], resourceNames: [{{ .Release.Name }}]}
  validations:
    - expression: "false"
      message: >-
        Karpenter still has nodes, and only its controller can terminate them. Delete the pools that are left,
        wait until kubectl get nodeclaims lists nothing, and run Terraform again. To abandon the nodes,
        run kubectl delete validatingadmissionpolicybinding {{ .Release.Name }}.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ .Release.Name }}
spec:
  policyName: {{ .Release.Name }}
  validationActions: [Deny]
  paramRef: {selector: {}, parameterNotFoundAction: Allow}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
  annotations:
    helm.sh/hook: pre-delete
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}
