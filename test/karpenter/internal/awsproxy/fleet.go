package awsproxy

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strconv"

	"github.com/genhcl/genhcl/test/karpenter/internal/moto"
)

// Instance is an instance that Karpenter launched.
type Instance struct {
	ID         string `xml:"instanceId"`
	PrivateDNS string `xml:"privateDnsName"`
	Zone       string `xml:"placement>availabilityZone"`
	Subnet     string `xml:"subnetId"`
	Type       InstanceType
	Spot       bool
	// ImageName is the SSM parameter that named the AMI, or the name given to [Proxy.AddImage].
	ImageName string
	// RoleARN is the role in the instance's profile.
	RoleARN  string
	UserData string
	Tags     map[string]string `xml:"-"`
	// Template contains the parameters of the launch template's data, such as BlockDeviceMapping.1.Ebs.VolumeSize.
	Template url.Values `xml:"-"`
}

// Running returns the instances that Karpenter has launched and not terminated, by ID.
func (p *Proxy) Running() map[string]Instance {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.running)
}

type fleetReply struct {
	Errors    []fleetError    `xml:"errorSet>item"`
	Instances []fleetInstance `xml:"fleetInstanceSet>item"`
}

type fleetError struct {
	fleetChoice
	Code    string `xml:"errorCode"`
	Message string `xml:"errorMessage"`
}

type fleetInstance struct {
	fleetChoice
	ID   string `xml:"instanceIds>item"`
	Type string `xml:"instanceType"`
}

type fleetChoice struct {
	Image  string `xml:"launchTemplateAndOverrides>overrides>imageId"`
	Subnet string `xml:"launchTemplateAndOverrides>overrides>subnetId"`
	Zone   string `xml:"launchTemplateAndOverrides>overrides>availabilityZone"`
}

// createFleet runs instances of the cheapest choice. moto's own CreateFleet drops the security groups, and every node
// would then drift.
func (p *Proxy) createFleet(w io.Writer, c *call) error {
	choices, err := p.choices(c)
	if err != nil {
		return err
	}
	types, err := p.instanceTypes()
	if err != nil {
		return err
	}
	count, err := strconv.Atoi(c.form.Get("TargetCapacitySpecification.TotalTargetCapacity"))
	if err != nil {
		return err
	}
	cheapest := slices.MinFunc(choices, func(a, b choice) int {
		return cmp.Compare(types[a.instanceType].price(), types[b.instanceType].price())
	})
	chosen := fleetChoice{Image: cheapest.template.data.Get("ImageId"), Subnet: cheapest.subnet}
	hasSpotRole := slices.ContainsFunc(c.iam.Roles, func(r role) bool {
		return r.Path == "/aws-service-role/spot.amazonaws.com/"
	})
	if c.isSpot() && !hasSpotRole {
		return writeXML(w, fleetReply{Errors: []fleetError{{
			chosen, "AuthFailure.ServiceLinkedRoleCreationNotPermitted",
			"The provided credentials do not have permission to create the service-linked role for EC2 Spot Instances.",
		}}})
	}
	var reply fleetReply
	for range count {
		instance, err := p.runInstance(c, cheapest)
		if err != nil {
			return err
		}
		instance.Type, chosen.Zone = types[cheapest.instanceType], instance.Zone
		if err := p.boot(c, cheapest.template, instance); err != nil {
			return err
		}
		reply.Instances = append(reply.Instances, fleetInstance{chosen, instance.ID, cheapest.instanceType})
	}
	return writeXML(w, reply)
}

func (p *Proxy) runInstance(c *call, chosen choice) (Instance, error) {
	data, set := chosen.template.data, tagsByType(c.form)["instance"]
	form := url.Values{
		"Action": {"RunInstances"}, "ImageId": data["ImageId"], "InstanceType": {chosen.instanceType},
		"SubnetId": {chosen.subnet}, "TagSpecification.1.ResourceType": {"instance"},
	}
	for i, group := range chosen.template.securityGroups() {
		form.Set(fmt.Sprint("SecurityGroupId.", i+1), group)
	}
	for i, key := range slices.Sorted(maps.Keys(set)) {
		form.Set(fmt.Sprintf("TagSpecification.1.Tag.%d.Key", i+1), key)
		form.Set(fmt.Sprintf("TagSpecification.1.Tag.%d.Value", i+1), set[key])
	}
	reply, err := moto.Query[struct {
		Instance Instance `xml:"instancesSet>item"`
	}](p.Moto, "ec2", form)
	reply.Instance.Spot, reply.Instance.Tags, reply.Instance.Template = c.isSpot(), set, data
	return reply.Instance, err
}

// boot lists an instance as running. If KMS denies the key of one of its volumes, boot terminates it instead, and the
// caller gets no error. That is what EC2 does.
func (p *Proxy) boot(c *call, template launchTemplate, instance Instance) error {
	err := p.authorize(c, template.volumeKeyRequests(c))
	if denial, ok := errors.AsType[*Denial](err); ok {
		p.Report(denial)
		_, err = p.Moto.PostForm("ec2", url.Values{"Action": {"TerminateInstances"}, "InstanceId.1": {instance.ID}})
		return err
	}
	if err != nil {
		return err
	}
	profile, err := p.instanceProfile(template.data.Get("IamInstanceProfile.Name"))
	if err != nil {
		return err
	}
	_, err = p.assume(c.iam.role(profile.Role), principal{"Service", "ec2.amazonaws.com"}, nil, "sts:AssumeRole")
	if err != nil {
		return err
	}
	userData, err := base64.StdEncoding.DecodeString(template.data.Get("UserData"))
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	ami := p.images[template.data.Get("ImageId")]
	if !slices.Contains(instance.Type.Architectures, ami.Architecture) {
		return fmt.Errorf("the instance type %s cannot boot the AMI %s", instance.Type.Name, ami.Name)
	}
	instance.RoleARN, instance.UserData, instance.ImageName = profile.Role, string(userData), ami.Name
	p.running[instance.ID] = instance
	return nil
}
