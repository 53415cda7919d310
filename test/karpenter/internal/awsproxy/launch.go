package awsproxy

import (
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"

	"github.com/genhcl/genhcl/internal/testkit"
)

// launchTemplate is a template as Karpenter created it. moto keeps it too, but not all of its data.
type launchTemplate struct {
	name string
	tags tags
	data url.Values
}

// track notes what a call that moto is about to answer does to templates and instances.
func (p *Proxy) track(c *call) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch name := c.form.Get("LaunchTemplateName"); c.action {
	case "CreateLaunchTemplate":
		p.templates[name] = launchTemplate{
			name, tagsByType(c.form)["launch-template"], below(c.form, "LaunchTemplateData"),
		}
	case "DeleteLaunchTemplate":
		delete(p.templates, name)
	case "TerminateInstances":
		for _, id := range texts(c.form, "InstanceId") {
			delete(p.running, id)
		}
	}
}

// launchTemplate returns the template that a form names.
func (p *Proxy) launchTemplate(form url.Values) (launchTemplate, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	template, found := p.templates[form.Get("LaunchTemplateName")]
	if !found {
		return template, &apiError{
			http.StatusBadRequest, "InvalidLaunchTemplateName.NotFoundException", "The launch template does not exist.",
		}
	}
	return template, nil
}

func (t launchTemplate) request(c *call, action string) testkit.Request {
	return request(action, c.arn("launch-template/lt-"+path.Base(t.name)), resourceTagKeys(t.tags))
}

func (t launchTemplate) securityGroups() []string {
	groups := texts(t.data, "SecurityGroupId")
	for _, networkInterface := range items(t.data, "NetworkInterface") {
		groups = append(groups, texts(networkInterface, "SecurityGroupId")...)
	}
	return slices.Compact(slices.Sorted(slices.Values(groups)))
}

// A choice is one way to launch: a template, with an instance type and a subnet.
type choice struct {
	template             launchTemplate
	instanceType, subnet string
}

// choices returns what a call to CreateFleet or RunInstances may launch.
func (p *Proxy) choices(c *call) (choices []choice, err error) {
	if c.action == "RunInstances" {
		template, err := p.launchTemplate(below(c.form, "LaunchTemplate"))
		return []choice{{template, c.form.Get("InstanceType"), c.form.Get("NetworkInterface.1.SubnetId")}}, err
	}
	for _, config := range items(c.form, "LaunchTemplateConfigs") {
		template, err := p.launchTemplate(below(config, "LaunchTemplateSpecification"))
		if err != nil {
			return nil, err
		}
		for _, override := range items(config, "Overrides") {
			choices = append(choices, choice{template, override.Get("InstanceType"), override.Get("SubnetId")})
		}
	}
	return choices, nil
}

func (c *call) isSpot() bool {
	return c.form.Get("TargetCapacitySpecification.DefaultTargetCapacityType") == "spot"
}

// launchRequests returns the requests for every resource that a launch may use or create, including those that only
// its templates name. A fleet runs instances for its caller, so it needs RunInstances too.
func (p *Proxy) launchRequests(c *call) (requests []testkit.Request, err error) {
	choices, err := p.choices(c)
	if err != nil {
		return nil, err
	}
	actions := slices.Compact([]string{c.action, "RunInstances"})
	templates, subnets, profiles := map[string]launchTemplate{}, map[string]bool{}, map[string]bool{}
	for _, choice := range choices {
		templates[choice.template.name], subnets[choice.subnet] = choice.template, true
		profiles[choice.template.data.Get("IamInstanceProfile.Name")] = true
	}
	for _, action := range actions {
		for subnet := range subnets {
			requests = append(requests, request("ec2:"+action, c.arn("subnet/"+subnet)))
		}
		for _, template := range templates {
			requests = append(requests, template.launchRequests(c, action)...)
		}
	}
	for name := range profiles {
		profile, err := p.instanceProfile(name)
		if err != nil {
			return nil, err
		}
		if profile.Role == "" {
			return nil, &apiError{
				http.StatusBadRequest, "InvalidParameterValue",
				"Value (" + name + ") for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name",
			}
		}
		requests = append(requests, passRole(profile.Role))
	}
	return requests, nil
}

func (t launchTemplate) launchRequests(c *call, action string) []testkit.Request {
	used, created := []string{c.publicARN("image/" + t.data.Get("ImageId"))}, []string{"instance", "volume"}
	ifSet := func(form url.Values, parameter, prefix string) {
		if form.Has(parameter) {
			used = append(used, prefix+form.Get(parameter))
		}
	}
	ifSet(t.data, "Placement.GroupId", c.arn("placement-group/"))
	if action == "CreateFleet" {
		created = append(created, "fleet")
	} else {
		created = append(created, "network-interface")
		if c.isSpot() {
			created = append(created, "spot-instances-request")
		}
		for _, group := range t.securityGroups() {
			used = append(used, c.arn("security-group/"+group))
		}
		for _, mapping := range items(t.data, "BlockDeviceMapping") {
			ifSet(mapping, "Ebs.SnapshotId", c.publicARN("snapshot/"))
		}
		ifSet(t.data, "CapacityReservationSpecification.CapacityReservationTarget.CapacityReservationId",
			c.arn("capacity-reservation/"))
	}

	requests := []testkit.Request{t.request(c, "ec2:"+action)}
	for _, arn := range used {
		requests = append(requests, request("ec2:"+action, arn))
	}
	byType := tagsByType(t.data)
	maps.Copy(byType, tagsByType(c.form))
	for _, resourceType := range created {
		requests = append(requests, creationRequests(c, action, resourceType, byType)...)
	}
	return requests
}

// volumeKeyRequests returns what EC2 asks of KMS, for the caller, to encrypt a template's volumes.
func (t launchTemplate) volumeKeyRequests(c *call) (requests []testkit.Request) {
	for _, mapping := range items(t.data, "BlockDeviceMapping") {
		key := mapping.Get("Ebs.KmsKeyId")
		if key == "" {
			continue
		}
		for _, action := range []string{
			"DescribeKey", "GenerateDataKeyWithoutPlaintext", "Decrypt", "ReEncryptFrom", "ReEncryptTo",
		} {
			requests = append(requests, request("kms:"+action, key, c.viaService()))
		}
		requests = append(requests,
			request("kms:CreateGrant", key, c.viaService(), keys{"kms:GrantIsForAWSResource": {"true"}}))
	}
	return requests
}
