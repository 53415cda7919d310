package chart

import (
	"errors"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/infra/chart"
	"github.com/genhcl/genhcl/infra/eks"
	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/helm"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

// chartOf describes the controller's chart of release v.
func chartOf(v release.Version) helm.Chart {
	c := helm.Chart{
		Release: v, Image: imageRepository, Options: releases.AWSOptions, Gates: gatedFields,
		Required: []string{"serviceAccount.name"},
	}
	for key, span := range chartKeys {
		if span.Contains(v) {
			c.Keys = append(c.Keys, key)
		}
	}
	for _, key := range allNamesOf(clusterKey) {
		if chartReads(v, key) {
			c.Required = append(c.Required, key)
		}
	}
	for _, key := range slices.Concat(allNamesOf(queueKey), []string{profileKey}) {
		if chartReads(v, key) {
			c.Optional = append(c.Optional, key)
		}
	}
	for _, row := range releases.ChartDefaults {
		if v.In(row.Releases) {
			c.Defaults += " " + row.Values
		}
	}
	return c
}

// withoutDefaults returns the config without the chart's defaults in its values: see [helm.Chart.WithoutDefaults].
func withoutDefaults(scope *eks.Scope, config chart.Config) chart.Config {
	if len(config.Values) == 0 {
		return config
	}
	c, cluster := chartOf(scope.Release), scope.Config.Cluster
	endpoint, _ := cluster.Endpoint.Literal()
	// With an empty endpoint Karpenter finds the real one, which it cannot do in an isolated cluster. It must do so
	// behind a tunnel, because nodes cannot join at the tunnel's address.
	var keep []string
	if isLocal(endpoint) || (c.IsFilledIn(config.Values) && !cluster.Isolated) {
		keep = allNamesOf(endpointKey)
	}
	config.Values = c.WithoutDefaults(config, keep...)
	return config
}

// review checks the user's values as the chart and the controller read them. generated is genhcl's own values.
func review(scope *eks.Scope, user, generated tf.Object, wiring Wiring) (problems, warnings check.Problems) {
	if len(user) == 0 {
		return nil, nil
	}
	v, onFargate := scope.Release, !wiring.FargateProfile.IsZero()
	problems, warnings = checkVariables(scope, user, wiring)
	moreProblems, moreWarnings := chartOf(v).Review(user, helm.Target{
		Generated: generated, Namespace: scope.Namespace, Region: values.Text(scope.Region), Objects: wiring.Objects,
		OnFargate: onFargate,
	})
	problems.Nest("", moreProblems.Err())
	warnings.Nest("", moreWarnings.Err())

	tags, _ := helm.ValueAt(user, "settings.aws.tags").(tf.Object)
	for _, tag := range tags {
		key := tag.Key.String()
		own := key == "karpenter.sh/provisioner-name" || key == "karpenter.sh/managed-by" ||
			strings.HasPrefix(key, "kubernetes.io/cluster/")
		if own && v.In(releases.RestrictedGlobalTags) {
			problems.At([]string{"settings", "aws", "tags", key},
				errors.New("is a tag that Karpenter sets itself, so the controller does not start; remove it"))
		}
	}
	if onFargate {
		for path := range values.Find(user, "extraVolumes.*.hostPath") {
			problems.At(path, errors.New("is a folder of the node, and Fargate runs no pod that mounts one; remove it"))
		}
	}
	policy := helm.ValueAt(user, "dnsPolicy")
	if onFargate && helm.Overrides(user, tf.Text("Default"), "dnsPolicy") && values.Text(policy) != "None" {
		warnings.Warnf(warning.FargateClusterDNS, "dnsPolicy",
			"makes the controller on Fargate use CoreDNS, which may "+
				"be waiting for nodes that the controller has yet to launch; remove this value")
	}
	isolatedKey := keyInRelease(v, "settings.isolatedVPC")
	if scope.Config.Cluster.Isolated && helm.IsOff(helm.ValueAt(user, isolatedKey)) {
		warnings.Warnf(warning.UnusualSetting, isolatedKey, "is off, but cluster.isolated is true, so Karpenter would "+
			"call AWS services that it cannot reach; remove this value")
	}
	return problems, warnings
}

// checkVariables checks the entries of the user's controller.env that take the controller away from the cluster, the
// region, the queue or the role that genhcl has set up.
func checkVariables(scope *eks.Scope, user tf.Object, wiring Wiring) (problems, warnings check.Problems) {
	// differs returns the field and the text of a variable, if it is certain not to have the value that genhcl wants.
	differs := func(name string, want tf.String) (field, text string) {
		value, field := helm.UserVariable(user, name)
		text, literal := value.Literal()
		if !literal || text == want.String() || (want.IsExpression() && text != "") {
			return "", ""
		}
		return field, text
	}
	if scope.Release.In(releases.SettingsInEnvironment) {
		if field, _ := differs("CLUSTER_NAME", scope.ClusterName); field != "" {
			problems.Addf(field, "CLUSTER_NAME overrides the chart's own, but the controller's permissions are for "+
				"the cluster %s; remove this entry, and change the top-level key cluster instead", scope.ClusterName)
		}
		if field, _ := differs("INTERRUPTION_QUEUE", wiring.QueueName); field != "" {
			warnings.Warnf(warning.OtherQueue, field, "INTERRUPTION_QUEUE is not the queue that the controller may "+
				"read, so Karpenter may miss interruptions; change the top-level key queue instead")
		}
	}
	region, needsRegion := "AWS_REGION", environment(scope, wiring) != nil
	if value, _ := helm.UserVariable(user, region); value.IsZero() && !needsRegion {
		region = "AWS_DEFAULT_REGION" // the SDK reads this only without AWS_REGION
	}
	fallback, _ := helm.UserVariable(user, "AWS_DEFAULT_REGION")
	field, text := differs(region, scope.Region)
	if field != "" && (text != "" || (!wiring.FargateProfile.IsZero() && fallback.IsZero())) {
		problems.Addf(field, "%s is %q, but the cluster and the controller's permissions are in %s; remove this entry",
			region, text, scope.Region)
	}
	for name := range strings.FieldsSeq("AWS_ACCESS_KEY_ID AWS_ROLE_ARN") {
		value, field := helm.UserVariable(user, name)
		otherRole, _ := differs(name, wiring.RoleARN)
		if value.String() != "" && (name == "AWS_ACCESS_KEY_ID" || otherRole != "") {
			warnings.Warnf(warning.OverriddenVariable, field, "%s takes the controller away from the role that has "+
				"its permissions; change controller.role or controller.identity instead", name)
		}
	}
	return problems, warnings
}
