package nodegroup

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

func (c *conversion) convertClass() {
	if template := c.Settings.At("launchTemplate"); len(template.Items("")) > 0 {
		id := template.Take("id")
		source := "version " + cmp.Or(template.Take("version"), "$Default") + " of the launch template " +
			cmp.Or(template.Take("name"), id)
		if c.TemplateErr != nil {
			c.class.note("Not carried over: everything in " + source + ", because " + c.TemplateErr.Error())
			c.hold("Its launch template could not be read: " + c.TemplateErr.Error())
		} else {
			c.class.note("From " + source + ".")
		}
	}
	c.class.add(text("nodeRole", c.role.Name))
	c.convertAMI()
	c.convertNetwork()
	c.convertCapacityType()
	c.convertPlacement()
	c.convertDisks()
	c.convertMetadataOptions()
	c.convertTags()
	if c.Template.Take("monitoring.enabled") == "true" {
		c.class.add(typed("detailedMonitoring", "true"))
	}
	if c.Template.Take("enclaveOptions.enabled") == "true" {
		c.class.add(nest("enclaveOptions", typed("enabled", "true")))
	}
	c.class.add(nest("cpuOptions", text("nestedVirtualization", c.Template.Take("cpuOptions.nestedVirtualization"))))
	c.convertKubelet()
	c.convertUserData()
}

func sortedSet(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

func byID(id string) *entry { return nest("", text("id", id)) }

func (c *conversion) convertNetwork() {
	if subnets := sortedSet(c.Subnets); !slices.Equal(subnets, c.cluster.Subnets) {
		c.class.add(listOf("subnetSelectorTerms", subnets, byID))
	}
	groups, terms := c.Template.Items("securityGroupIdSet"), c.class.at("securityGroupSelectorTerms")
	for _, card := range c.Template.Items("networkInterfaceSet") {
		if cmp.Or(card.Get("deviceIndex"), "0") != "0" || cmp.Or(card.Get("networkCardIndex"), "0") != "0" {
			continue
		}
		card.Take("deviceIndex")
		card.Take("networkCardIndex")
		takeDefaults(card, map[string]string{"deleteOnTermination": "true", "interfaceType": "interface"})
		groups = append(groups, card.Items("groupSet")...)
		timeout := func(key string) *entry { return typed(key, card.Take("connectionTrackingSpecification."+key)) }
		c.class.add(typed("associatePublicIPAddress", card.Take("associatePublicIpAddress")),
			typed("ipPrefixCount", card.Take("ipv4PrefixCount")),
			nest("connectionTracking", timeout("tcpEstablishedTimeout"), timeout("udpStreamTimeout"),
				timeout("udpTimeout")))
		break
	}

	var ids []string
	for _, group := range groups {
		if id := group.Take(""); slices.Contains(c.cluster.ForSSH, id) {
			terms.omit("It is for SSH, and the node group could not be deleted while other nodes have it.",
				text("id", id))
		} else {
			ids = append(ids, id)
		}
	}
	for _, name := range c.Template.Items("securityGroupSet") {
		terms.add(nest("", text("name", name.Take(""))))
	}
	// EKS adds the cluster's primary group only if the template names no group.
	if len(ids) == 0 && !terms.hasValue() && c.TemplateErr == nil {
		ids = []string{c.cluster.SecurityGroup}
	}
	if ids = sortedSet(ids); terms.hasValue() || !slices.Equal(ids, c.cluster.SecurityGroups) {
		terms.add(listOf("", ids, byID).entries...)
	}
}

// convertMetadataOptions writes out EKS's defaults where Karpenter's are stricter, since pods may rely on them. Only
// on AWS's own AL2023 images does EKS keep pods from the metadata service, as Karpenter does.
func (c *conversion) convertMetadataOptions() {
	given, options := c.Template.At("metadataOptions"), c.class.at("metadataOptions")
	hops, tokens := given.Take("httpPutResponseHopLimit"), given.Take("httpTokens")
	onAL2023 := c.ami.family == al2023
	if hops == "" && (!onAL2023 || c.ami.id != "") {
		hops = "2"
		options.note("With EKS's defaults, pods can reach the instance metadata. " +
			"Karpenter's own hop limit of 1 stops that.")
	}
	if tokens == "" && !onAL2023 && c.Image.Get("imdsSupport") != "v2.0" {
		tokens = "optional"
	}
	options.add(text("httpEndpoint", given.Take("httpEndpoint")),
		text("httpProtocolIPv6", given.Take("httpProtocolIpv6")),
		typed("httpPutResponseHopLimit", hops), text("httpTokens", tokens))
}

// convertTags joins the group's own tags and the template's tags for instances. Karpenter gives one set of tags to
// instances, volumes and network interfaces, so the template's other tags are left over unless they are in that set.
func (c *conversion) convertTags() {
	tags, specifications := map[string]string{}, c.Template.Items("tagSpecificationSet")
	maps.Copy(tags, c.Tags)
	for _, specification := range specifications {
		if specification.Get("resourceType") == "instance" {
			for _, tag := range specification.Items("tagSet") {
				tags[tag.Get("key")] = tag.Get("value")
			}
		}
	}
	for _, specification := range specifications {
		for _, tag := range specification.Items("tagSet") {
			if value, found := tags[tag.Get("key")]; found && value == tag.Get("value") {
				tag.Take("key")
				tag.Take("value")
			}
		}
		if len(specification.Items("tagSet")) == 0 {
			specification.Take("resourceType")
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.Tags)) {
		if c.Tags[key] != tags[key] {
			c.class.at("tags").omit("The launch template has another value.",
				&entry{key: key, scalar: quote(c.Tags[key])})
		}
	}
	setEntries(c.class.at("tags"), tags, func(key string) string {
		starts := func(prefix string) bool { return strings.HasPrefix(key, prefix) }
		reserved := []string{"aws:", "eks:", "kubernetes.io/cluster/", "alpha.eksctl.io/", "eksctl."}
		switch {
		case starts("k8s.io/cluster-autoscaler"):
			return "Only Cluster Autoscaler reads such tags."
		case slices.ContainsFunc(reserved, starts):
			return "AWS, eksctl or Karpenter sets such tags itself."
		}
		return ""
	})
}
