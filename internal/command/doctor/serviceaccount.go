package doctor

import (
	"fmt"
	"path"
	"strings"
)

// This file checks that the controller's pods get the controller's role.

// EKS gives one of these variables to each pod that has a role, when the pod is created. If the service account has
// both an association and the annotation, the association counts.
const (
	irsaVariable        = "AWS_ROLE_ARN"
	podIdentityVariable = "AWS_CONTAINER_CREDENTIALS_FULL_URI"
)

func (e *exam) checkServiceAccount() (string, error) {
	namespace, name := e.parts.Scope.Namespace, e.parts.Scope.ServiceAccount
	subject := namespace + "/" + name
	role, err := literal(e.parts.Controller.Role.Name, "the name of "+controllerKey)
	if err != nil {
		return "", err
	}
	if e.usesPodIdentity() {
		if exists, err := e.hasAssociation(role); err != nil {
			return "", err
		} else if !exists {
			return e.missing("the Pod Identity association of the service account "+subject, cannotSignIn)
		}
	}
	controller, err := e.controller()
	if controller == nil {
		return "", orLeftOut(err)
	}
	if used := controller.Metadata.Namespace + "/" + controller.Spec.Template.Spec.ServiceAccountName; used != subject {
		return "", failf("Set karpenter.namespace and karpenter.serviceAccount to match, or install the chart with "+
			"the values that genhcl manifests --values prints.",
			"The controller runs as the service account %s, but its role is for %s, so %s.", used, subject,
			cannotSignIn)
	}
	live, err := get[serviceAccount](e, serviceAccounts, namespace, name)
	switch {
	case err != nil:
		return "", err
	case live == nil:
		return "", failf(e.chartFix(), "The service account %s does not exist, so no pod of the controller can start.",
			subject)
	}
	switch annotated := live.Metadata.Annotations[irsaAnnotation]; {
	case e.usesPodIdentity():
	case annotated == "":
		return "", failf(e.chartFix(), "The service account %s lacks the annotation %s, so %s.",
			subject, irsaAnnotation, cannotSignIn)
	case !e.isRole(annotated, role):
		return "", failf(e.chartFix(), "The annotation %s of the service account %s names %s, which is not the "+
			"controller's role, %s in the cluster's account.", irsaAnnotation, subject, annotated, role)
	}
	return fmt.Sprintf("The service account %s has the role %s.", subject, role), e.checkPodsHave(role, controller)
}

// hasAssociation reports whether the controller's service account has a Pod Identity association. One with another role
// is a finding.
func (e *exam) hasAssociation(role string) (bool, error) {
	scope := e.parts.Scope
	association, err := e.association(scope.Namespace, scope.ServiceAccount)
	if association != nil && !e.isRole(association.RoleARN, role) {
		err = failf("Delete that association, apply, and restart the controller's pods.", "The service account %s/%s "+
			"has a Pod Identity association with the role %s, and not with %s.",
			scope.Namespace, scope.ServiceAccount, association.RoleARN, role)
	}
	return association != nil, err
}

// checkPodsHave returns a finding if one of the controller's pods has another role than its service account, or none.
func (e *exam) checkPodsHave(role string, controller *workload) error {
	all, err := e.podsOf(controller)
	version, _ := e.serverVersion() // the controller has been read, so the server has answered
	for _, p := range all {
		hasRole := !strings.Contains(version, "-eks-") // only EKS's own API server adds the variables
		if v := p.mainContainer().variable(irsaVariable); v != nil {
			hasRole = e.isRole(v.Value, role)
		} else if p.mainContainer().variable(podIdentityVariable) != nil {
			if hasRole, err = e.hasAssociation(role); err != nil {
				return err
			}
		}
		if !hasRole {
			return failf(controller.restartFix(),
				"The pod %s does not have the role %s. A pod keeps the identity that it was created with.",
				p.Metadata.Name, role)
		}
	}
	return err
}

// isRole reports whether arn is the ARN of the IAM role called name. If IAM does not return that role, isRole compares
// name with the role name at the end of arn.
func (e *exam) isRole(arn, name string) bool {
	if role, _ := e.role(name); role != nil {
		return strings.EqualFold(arn, role.ARN)
	}
	return strings.EqualFold(path.Base(arn), name)
}
