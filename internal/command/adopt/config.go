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

// ownsNodeRole is false of a role that a node group needs, which destroy must never take.
func (in *install) ownsNodeRole() bool { return in.nodeGroup == "" }

// ownsQueue is false of a queue whose key the config cannot name.
func (in *install) ownsQueue() bool {
	return in.queue != nil && !strings.Contains(in.queue.Attributes["KmsMasterKeyId"], "alias/")
}

func (in *install) ownsEntry() bool {
	return in.entry != nil && in.entry.Type == "EC2_LINUX" && in.ownsNodeRole()
}

// draft returns the config, less what can be said only by holding it against the install.
func (in *install) draft(version release.Version) *scaffold.Draft {
	d := &scaffold.Draft{Opening: "Written by genhcl adopt, with the names of the install that it found. A changed name or\npath replaces its resource."}
	d.Set("cluster.arn", in.cluster.ARN, "")
	if in.association == nil {
		d.Set("cluster.oidcProviderArn", in.cluster.ProviderARN(), "")
	}
	kubernetes, _ := release.ParseKubernetes(in.cluster.Kubernetes)
	if err := compat.TooOldFor(version, kubernetes); err != nil {
		in.notef("Karpenter %v. The config leaves out cluster.kubernetesVersion, which would make that an error.", err)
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
	d.Set("controller.passRoleArns", slices.DeleteFunc(policyeval.Named(in.statements, "iam:PassRole"), func(resource string) bool {
		arn, _ := facts.ParseARN(resource)
		return resource == in.nodes.ARN || !strings.HasPrefix(arn.Resource, "role/") || !strings.Contains(in.nodes.ARN, arn.Account)
	}), "The further roles that the old policies let it pass.")
	in.setQueue(d, common)
	in.setNodes(d, common)
	d.Set("tags", common, "")
	return d
}

// commonTags returns those that all that is adopted has. Only these can go on an entry or an association.
func (in *install) commonTags() map[string]string {
	common := maps.Clone(in.controller.Tags)
	narrow := func(to map[string]string) {
		maps.DeleteFunc(common, func(key, value string) bool { other, has := to[key]; return !has || other != value })
	}
	if in.ownsNodeRole() {
		narrow(in.nodes.Tags)
	}
	if in.profile != nil {
		narrow(in.profile.Tags)
	}
	if in.ownsQueue() {
		narrow(in.queue.Tags)
	}
	bare := map[string]map[string]string{}
	if in.ownsEntry() {
		bare["access entry"] = in.entry.Tags
	}
	if in.association != nil {
		bare["Pod Identity association"] = in.association.Tags
	}
	for _, tags := range bare {
		narrow(tags)
	}
	for _, what := range slices.Sorted(maps.Keys(bare)) {
		if lost := without(bare[what], common); len(lost) > 0 {
			in.notef("The %s loses the tags %s, unless you add them to tags.", what, strings.Join(slices.Sorted(maps.Keys(lost)), ", "))
		}
	}
	return common
}

func without(tags, common map[string]string) map[string]string {
	own := map[string]string{}
	for key, value := range tags {
		if _, isCommon := common[key]; !isCommon {
			own[key] = value
		}
	}
	return own
}

const defaultSession = 3600

func setRole(d *scaffold.Draft, key string, role *account.Role, common map[string]string) {
	d.Set(key+".name", role.Name, "")
	if role.Path != "/" {
		d.Set(key+".path", role.Path, "")
	}
	d.Set(key+".description", role.Description, "")
	d.Set(key+".permissionsBoundary", role.Boundary, "")
	if role.MaxSession > defaultSession {
		d.Set(key+".maxSessionDuration", role.MaxSession, "")
	}
	d.Set(key+".tags", without(role.Tags, common), "")
}

func (in *install) setNodes(d *scaffold.Draft, common map[string]string) {
	rolePath, roleTags := "/", map[string]string{}
	if in.ownsNodeRole() {
		rolePath, roleTags = in.nodes.Path, without(in.nodes.Tags, common)
		setRole(d, "nodes.role", in.nodes, common)
		for _, optional := range [][2]string{{"nodes.cniPolicy", "AmazonEKS_CNI_Policy"}, {"nodes.ssmPolicy", "AmazonSSMManagedInstanceCore"}} {
			if !slices.ContainsFunc(in.nodes.Attached, func(arn string) bool { return path.Base(arn) == optional[1] }) {
				d.Set(optional[0], false, "the role does not have "+optional[1])
			}
		}
	} else {
		d.Set("nodes.role.arn", in.nodes.ARN, "the node group "+in.nodeGroup+" has it too, so it stays its owner's")
	}

	if p := in.profile; p == nil {
		d.Set("nodes.instanceProfile.enabled", false, "the role has none but those that Karpenter or EKS made")
	} else {
		d.Set("nodes.instanceProfile.name", p.Name, "")
		if p.Path != rolePath {
			d.Set("nodes.instanceProfile.path", p.Path, "")
		}
		if own := without(p.Tags, common); !maps.Equal(own, roleTags) {
			d.Set("nodes.instanceProfile.tags", &own, "") // even if there are none
		}
	}

	switch {
	case in.ownsEntry():
		d.Set("nodes.access", awsauth.AccessEntry, "")
	case in.entry != nil || !in.ownsNodeRole():
		d.Set("nodes.access", awsauth.None, "something else admits the role")
	case in.cluster.AuthenticationMode == "API":
		d.Set("nodes.access", awsauth.AccessEntry, "the role has none, and no node can join without it")
	default:
		d.Set("nodes.access", awsauth.ConfigMap, "the role has no access entry; its row in aws-auth stays as it is")
	}
}

// resetAttributes holds the AWS provider's defaults for settings that the config has no key for.
var resetAttributes = [][2]string{{"DelaySeconds", "0"}, {"MaximumMessageSize", "262144"}, {"ReceiveMessageWaitTimeSeconds", "0"}, {"VisibilityTimeout", "30"}}

func (in *install) setQueue(d *scaffold.Draft, common map[string]string) {
	q := in.queue
	if q == nil {
		d.Set("queue.enabled", false, "none was found; with one, nodes are drained before an interruption")
		return
	}
	key := q.Attributes["KmsMasterKeyId"]
	if !in.ownsQueue() {
		d.Set("queue.arn", q.ARN, "its key is named by an alias, so it stays its owner's")
		in.notef("The queue's key is %s. Give that key's ARN as queue.kmsKeyArn, or the controller may lose kms:Decrypt with its old policies. "+
			"Keep the queue's policy and rules. Under alias/aws/sqs no event can arrive.", key)
		return
	}
	d.Set("queue.name", q.Name, "")
	seconds := func(configKey, attribute string) {
		if value, _ := strconv.Atoi(q.Attributes[attribute]); value != 0 && value != 300 {
			d.Set(configKey, value, "")
		}
	}
	seconds("queue.retentionSeconds", "MessageRetentionPeriod")
	if key != "" {
		if arn, _ := facts.ParseARN(q.ARN); !strings.HasPrefix(key, "arn:") {
			key = strings.Join([]string{"arn", arn.Partition, "kms", arn.Region, arn.Account, "key/" + key}, ":")
		}
		d.Set("queue.kmsKeyArn", key, "")
		seconds("queue.kmsKeyReuseSeconds", "KmsDataKeyReusePeriodSeconds")
	}
	d.Set("queue.tags", without(q.Tags, common), "")
	for _, reset := range resetAttributes {
		if value := q.Attributes[reset[0]]; value != "" && value != reset[1] {
			in.notef("Apply sets the queue's %s from %s to %s, which is enough for Karpenter.", reset[0], value, reset[1])
		}
	}
}
