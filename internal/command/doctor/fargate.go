package doctor

import (
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/aws/account"
)

// This file checks that a Fargate profile runs the controller.

// fargateProfile returns an active Fargate profile that selects the controller's pods, or nil.
func (e *exam) fargateProfile(wanted controllerPods) (*account.FargateProfile, error) {
	matches := func(pattern, text string) bool {
		matched, _ := path.Match(pattern, text)
		return matched
	}
	selects := func(s account.FargateSelector) bool {
		for key, value := range s.Labels {
			if got, labelled := wanted.PodLabels[key]; !labelled || !matches(value, got) {
				return false
			}
		}
		return matches(s.Namespace, e.parts.Scope.Namespace)
	}
	profiles, err := fromAWS(e, "Fargate", (*account.Client).FargateProfiles, e.name)
	return find(profiles, func(p account.FargateProfile) bool {
		return p.Status == "ACTIVE" && slices.ContainsFunc(p.Selectors, selects)
	}), err
}

// checkRunsOn checks that no pod of the controller is left waiting, although a profile selects it.
func (e *exam) checkRunsOn(profile *account.FargateProfile) (string, error) {
	controller, err := e.controller()
	var own []pod
	if controller != nil {
		own, err = e.podsOf(controller)
	}
	if pending := find(own, pod.isUnschedulable); pending != nil {
		return "", failf("Fargate takes only pods that are newer than the profile. "+controller.restartFix(),
			"The Fargate profile %s does not run the controller's pod %s: %s", profile.Name, pending.Metadata.Name,
			sentence(pending.Status.Conditions.get("PodScheduled").Message))
	}
	return "The Fargate profile " + profile.Name + " runs the controller.", err
}

func (e *exam) checkOwnFargateProfile(wanted controllerPods) (string, error) {
	profile, err := e.fargateProfile(wanted)
	if err != nil {
		return "", err
	}
	if profile != nil {
		return e.checkRunsOn(profile)
	}
	ids, _ := e.config.Fargate.SubnetIDs.Items()
	var terms []term
	for _, id := range ids {
		if text, known := id.Literal(); known {
			terms = append(terms, term{ID: text})
		}
	}
	_, gone, err := e.subnets(class{SubnetSelectorTerms: terms})
	if gone != nil {
		err = failf("Correct fargate.subnetIds.", "The Fargate profile is to use subnets that do not exist: %s.",
			strings.Join(gone, ", "))
	}
	if err != nil {
		return "", err
	}
	message, err := e.missing("an active Fargate profile for the controller", "its pods have nowhere to run")
	if err == nil && (terms == nil || len(terms) < len(ids)) {
		err = onlyTerraformKnows("fargate.subnetIds")
	}
	return message, err
}
