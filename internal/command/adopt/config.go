package adopt

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/genhcl/genhcl/infra/awsauth"
	"github.com/genhcl/genhcl/infra/iam"
	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/compat"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/aws/policyeval"
	"github.com/genhcl/genhcl/internal/command/scaffold"
	"github.com/genhcl/genhcl/release"
)

// importsNodeRole reports whether the config imports the node role. The role is not imported if a managed node group
// uses it too, because terraform destroy would then break the node group.
func (in *install) importsNodeRole() bool { return in.nodeGroup == "" }

// importsQueue reports whether the config imports the queue. A queue whose KMS key is set as an alias is not
// imported, because the config needs the key's ARN.
func (in *install) importsQueue() bool {
	return in.queue != nil && !strings.Contains(in.queue.Attributes["KmsMasterKeyId"], "alias/")
}

// importsAccessEntry reports whether the config imports the node role's access entry.
func (in *install) importsAccessEntry() bool {
	return in.entry != nil && in.entry.Type == "EC2_LINUX" && in.importsNodeRole()
}

// draft returns a config with the settings that are copied directly from AWS. [Adoption.keepExisting] adds the rest.
func (in *install) draft(version release.Version) *scaffold.Draft {
	d := &scaffold.Draft{Opening: "Written by genhcl adopt, with the names of the install that it found.\n" +
		"If you change a name or a path, Terraform replaces that resource."}
	d.Set("cluster.arn", in.cluster.ARN, "")
	if in.association == nil {
		d.Set("cluster.oidcProviderArn", in.cluster.ProviderARN(), "")
	}
	kubernetes, _ := release.ParseKubernetes(in.cluster.Kubernetes)
	if err := compat.TooOldFor(version, kubernetes); err != nil {
		in.notef("Karpenter %v. The config leaves out cluster.kubernetesVersion, because genhcl would reject "+
			"this combination of versions.", err)
	} else {
		d.Set("cluster.kubernetesVersion", in.cluster.Kubernetes, "")
	}
	d.Set("cluster.ipFamily", in.cluster.IPFamily, "")
	d.Set("karpenter.version", version.String(), "")
	d.Set("karpenter.namespace", in.namespace, "")
	d.Set("karpenter.serviceAccount", in.name, "")

	common := in.commonTags()
	if in.association != nil {
		d.Set("controller.identity", iam.PodIdentity, "")
	}
	setRole(d, "controller.role", in.controller, common)
	passed := policyeval.AllowedResources(in.statements, "iam:PassRole")
	otherRoles := slices.DeleteFunc(passed, func(resource string) bool {
		arn, _ := facts.ParseARN(resource)
		return resource == in.nodes.ARN || !strings.HasPrefix(arn.Resource, "role/") ||
			!strings.Contains(in.nodes.ARN, arn.Account)
	})
	d.Set("controller.passRoleArns", otherRoles, "The other roles that the old policies let the controller pass.")
	in.setQueue(d, common)
	in.setNodes(d, common)
	d.Set("tags", common, "")
	return d
}

// commonTags returns the tags that every imported resource has. The config has no key for the tags of an access entry
// or a Pod Identity association, so these two resources get only the common tags. A note lists any tags they lose.
func (in *install) commonTags() map[string]string {
	common := maps.Clone(in.controller.Tags)
	intersect := func(tags map[string]string) {
		maps.DeleteFunc(common, func(key, value string) bool {
			other, has := tags[key]
			return !has || other != value
		})
	}
	if in.importsNodeRole() {
		intersect(in.nodes.Tags)
	}
	if in.profile != nil {
		intersect(in.profile.Tags)
	}
	if in.importsQueue() {
		intersect(in.queue.Tags)
	}
	commonOnly := map[string]map[string]string{}
	if in.importsAccessEntry() {
		commonOnly["access entry"] = in.entry.Tags
	}
	if in.association != nil {
		commonOnly["Pod Identity association"] = in.association.Tags
	}
	for _, tags := range commonOnly {
		intersect(tags)
	}
	for _, what := range slices.Sorted(maps.Keys(commonOnly)) {
		if lost := extraTags(commonOnly[what], common); len(lost) > 0 {
			in.notef("Apply removes these tags from the %s: %s. To keep them, add them to the config's tags key.",
				what, strings.Join(slices.Sorted(maps.Keys(lost)), ", "))
		}
	}
	return common
}

// extraTags returns the tags whose keys are not in common.
func extraTags(tags, common map[string]string) map[string]string {
	own := maps.Clone(tags)
	for key := range common {
		delete(own, key)
	}
	return own
}

const defaultSessionSeconds = 3600

func setRole(d *scaffold.Draft, key string, role *account.Role, common map[string]string) {
	d.Set(key+".name", role.Name, "")
	if role.Path != "/" {
		d.Set(key+".path", role.Path, "")
	}
	d.Set(key+".description", role.Description, "")
	d.Set(key+".permissionsBoundary", role.Boundary, "")
	if role.MaxSession > defaultSessionSeconds {
		d.Set(key+".maxSessionDuration", role.MaxSession, "")
	}
	d.Set(key+".tags", extraTags(role.Tags, common), "")
}

func (in *install) setNodes(d *scaffold.Draft, common map[string]string) {
	rolePath, roleTags := "/", map[string]string{}
	if in.importsNodeRole() {
		rolePath, roleTags = in.nodes.Path, extraTags(in.nodes.Tags, common)
		setRole(d, "nodes.role", in.nodes, common)
		for _, optional := range []struct{ key, policy string }{
			{"nodes.cniPolicy", "AmazonEKS_CNI_Policy"}, {"nodes.ssmPolicy", "AmazonSSMManagedInstanceCore"},
		} {
			isPolicy := func(arn string) bool { return path.Base(arn) == optional.policy }
			if !slices.ContainsFunc(in.nodes.Attached, isPolicy) {
				d.Set(optional.key, false, "the role does not have "+optional.policy)
			}
		}
	} else {
		d.Set("nodes.role.arn", in.nodes.ARN, "not imported: the node group "+in.nodeGroup+" also uses this role")
	}

	if p := in.profile; p == nil {
		d.Set("nodes.instanceProfile.enabled", false, "the role has no profile, except any that Karpenter or EKS made")
	} else {
		d.Set("nodes.instanceProfile.name", p.Name, "")
		if p.Path != rolePath {
			d.Set("nodes.instanceProfile.path", p.Path, "")
		}
		if own := extraTags(p.Tags, common); !maps.Equal(own, roleTags) {
			d.Set("nodes.instanceProfile.tags", &own, "") // a pointer, so that an empty map is written too
		}
	}

	switch {
	case in.importsAccessEntry():
		d.Set("nodes.access", awsauth.AccessEntry, "")
	case in.entry != nil || !in.importsNodeRole():
		d.Set("nodes.access", awsauth.None, "the role's access to the cluster is managed elsewhere")
	case in.cluster.AuthenticationMode == "API":
		d.Set("nodes.access", awsauth.AccessEntry, "apply creates the access entry that nodes need to join")
	default:
		d.Set("nodes.access", awsauth.ConfigMap, "the role has no access entry; its row in aws-auth stays as it is")
	}
}

// resetAttributes lists the queue attributes that have no config key. Apply resets each to the AWS provider's default.
var resetAttributes = []struct{ name, value string }{
	{"DelaySeconds", "0"},
	{"MaximumMessageSize", "262144"},
	{"ReceiveMessageWaitTimeSeconds", "0"},
	{"VisibilityTimeout", "30"},
}

func (in *install) setQueue(d *scaffold.Draft, common map[string]string) {
	q := in.queue
	if q == nil {
		d.Set("queue.enabled", false, "no queue was found; a queue lets Karpenter drain nodes before an interruption")
		return
	}
	key := q.Attributes["KmsMasterKeyId"]
	if !in.importsQueue() {
		d.Set("queue.arn", q.ARN, "the queue is not imported, because it names its KMS key by an alias")
		in.notef("The queue's KMS key is %s. Set queue.kmsKeyArn to the ARN of this key, or the controller may lose "+
			"kms:Decrypt when you remove the old policies. Keep the queue's policy and EventBridge rules. "+
			"EventBridge cannot send to a queue that uses alias/aws/sqs.", key)
		return
	}
	d.Set("queue.name", q.Name, "")
	// seconds copies a queue attribute to the config, unless the value is 300. That is the default of both
	// queue.retentionSeconds and queue.kmsKeyReuseSeconds.
	seconds := func(configKey, attribute string) {
		if value, _ := strconv.Atoi(q.Attributes[attribute]); value != 0 && value != 300 {
			d.Set(configKey, value, "")
		}
	}
	seconds("queue.retentionSeconds", "MessageRetentionPeriod")
	if key != "" {
		if !strings.HasPrefix(key, "arn:") {
			arn, _ := facts.ParseARN(q.ARN)
			key = strings.Join([]string{"arn", arn.Partition, "kms", arn.Region, arn.Account, "key/" + key}, ":")
		}
		d.Set("queue.kmsKeyArn", key, "")
		seconds("queue.kmsKeyReuseSeconds", "KmsDataKeyReusePeriodSeconds")
	}
	d.Set("queue.tags", extraTags(q.Tags, common), "")
	for _, reset := range resetAttributes {
		if value := q.Attributes[reset.name]; value != "" && value != reset.value {
			in.notef("Apply changes the queue's %s from %s to %s. Karpenter works with the new value.",
				reset.name, value, reset.value)
		}
	}
}
