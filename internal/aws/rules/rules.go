// Package rules has the `validate` struct tags for AWS names, ARNs, resource tags and policy statements. Importing the
// package registers the struct tags with package check. Start at the table in rules.go, which maps each tag to its
// rule.
package rules

import (
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/check"
)

func init() {
	text := func(validate func(string) error, schemaPattern string) check.Rule {
		return check.Text(check.Form{Validate: validate, Pattern: schemaPattern})
	}
	check.Register(map[string]check.Rule{
		"clustername":      check.Text(clusterName.With(clusterNameNotARN)),
		"clusterarn":       text(clusterARN, `^arn:[a-z-]+:eks:[a-z0-9-]+:\d{12}:cluster/`),
		"region":           text(region, `^[a-z-]+-\d+$`),
		"issuer":           text(issuer, ""),
		"oidcproviderarn":  text(oidcProviderARN, `^arn:[a-z-]+:iam::\d{12}:oidc-provider/`),
		"endpoint":         check.Text(endpoint),
		"certificate":      text(certificate, `^[A-Za-z0-9+/=\s]+$`),
		"rolename":         check.Text(roleName),
		"rolepath":         check.Text(path.With(rolePath)),
		"roledescription":  check.Text(roleDescription),
		"rolearn":          check.Text(roleARN),
		"rolepatterns":     check.Set(rolePatternARN),
		"policypath":       check.Text(policyPath),
		"policynameprefix": check.Text(policyNamePrefix),
		"policyarn":        check.Text(policyARN),
		"policyarns":       check.Set(policyARN),
		"profilename":      check.Text(instanceProfileName),
		"parameterarns":    check.Set(parameterARN),
		"keyarns":          check.Set(keyARN),
		"sid":              check.Text(sid),
		"actions":          check.Set(action),
		"resources":        check.Set(resource.NoInterpolation()),
		"principals":       check.Set(principal.NoInterpolation()),
		"awsprincipals":    check.Set(awsPrincipal.NoInterpolation()),
		"queuename":        check.Text(queueName),
		"queuearn":         text(queueARN, `^arn:[a-z-]+:sqs:[a-z0-9-]+:\d{12}:`),
		"queuekeyarn":      check.Text(keyARN.With(queueKeyARN)),
		"rulenameprefix":   check.Text(ruleNamePrefix),
		"fargatename":      check.Text(fargateName.With(fargateProfileName)),
		"subnetids":        check.NonEmptySet(subnetID),
		"duration":         check.Text(sessionDuration),
		"tags":             check.Map(check.Form{MaxLength: facts.MaxTagValue}, tags),
		"instancetags":     check.Map(check.Form{}, instanceTags),
		"noderole":         check.Text(nameNotARN(roleName)),
		"nodeprofile":      check.Text(nameNotARN(instanceProfileName)),
		"alias":            check.Text(alias),
		"amiid":            check.Text(check.ID("ami", "an AMI")),
		"subnetid":         check.Text(subnetID),
		"snapshotid":       check.Text(check.ID("snap", "a snapshot")),
		"reservationid":    check.Text(check.ID("cr", "a capacity reservation")),
		"placementid":      check.Text(check.ID("pg", "a placement group")),
		"account":          check.Text(account),
		"volumesize":       check.Text(volumeSizeForm.With(volumeSize)),
	})
}
