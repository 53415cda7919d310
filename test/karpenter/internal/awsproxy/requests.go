package awsproxy

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/testkit"
	"github.com/genhcl/genhcl/test/karpenter/internal/moto"
)

// The actions, resources and condition keys in this file and in launch.go follow AWS's Service Authorization Reference.

// keys contains condition keys and their values.
type keys = map[string][]string

func request(action, resource string, contexts ...keys) testkit.Request {
	r := testkit.Request{Action: action, Resource: resource, Context: keys{"aws:SecureTransport": {"true"}}}
	for _, context := range contexts {
		maps.Copy(r.Context, context)
	}
	return r
}

// requestTagKeys returns the condition keys for the tags that a call sets.
func requestTagKeys(set tags) keys {
	context := keys{"aws:TagKeys": slices.Collect(maps.Keys(set))}
	for key, value := range set {
		context["aws:RequestTag/"+key] = []string{value}
	}
	return context
}

// resourceTagKeys returns the condition keys for the tags that a resource has.
func resourceTagKeys(present tags) keys {
	context := keys{}
	for key, value := range present {
		context["aws:ResourceTag/"+key] = []string{value}
	}
	return context
}

func (c *call) arn(resource string) string {
	return "arn:aws:" + c.service + ":" + c.region + ":" + moto.Account + ":" + resource
}

// publicARN returns the ARN of a resource that belongs to no account.
func (c *call) publicARN(resource string) string {
	return "arn:aws:" + c.service + ":" + c.region + "::" + resource
}

// requests returns everything that IAM must allow for a call to go ahead. A call that it does not know is an error, so
// that nothing passes unchecked.
func (p *Proxy) requests(c *call) (requests []testkit.Request, err error) {
	name := c.name()
	switch {
	case strings.HasPrefix(name, "ec2:Describe"), name == "pricing:GetProducts", name == "iam:ListInstanceProfiles":
		requests = append(requests, request(name, "*"))
	case name == "eks:DescribeCluster":
		requests = append(requests, request(name, c.arn("cluster/"+path.Base(c.URL.Path))))
	case name == "arc-zonal-shift:GetManagedResource":
		shifted := strings.TrimPrefix(c.URL.Path, "/managedresources/")
		requests = append(requests, request(name, "*", keys{"arc-zonal-shift:ResourceIdentifier": {shifted}}))
	case name == "ssm:GetParameter" && strings.HasPrefix(c.fields.Name, "/aws/"):
		requests = append(requests, request(name, c.publicARN("parameter"+c.fields.Name)))
	case name == "ssm:GetParameter":
		requests = append(requests, request(name, c.arn(path.Join("parameter", c.fields.Name))))
	case name == "ec2:CreateLaunchTemplate":
		requests = creationRequests(c, c.action, "launch-template", tagsByType(c.form))
	case name == "ec2:CreateFleet", name == "ec2:RunInstances":
		requests, err = p.launchRequests(c)
	case name == "ec2:DeleteLaunchTemplate":
		var template launchTemplate
		template, err = p.launchTemplate(c.form)
		requests = append(requests, template.request(c, name))
	case name == "ec2:TerminateInstances", name == "ec2:CreateTags":
		requests, err = p.instanceRequests(c)
	case c.service == "iam" && strings.HasSuffix(name, "InstanceProfile"):
		requests, err = p.profileRequests(c)
	case c.service == "sqs":
		requests, err = p.queueRequests(c)
	default:
		err = fmt.Errorf("no rule says what IAM checks for %s %s", c.Method, c.URL.Path)
	}
	for _, r := range requests {
		r.Context["aws:RequestedRegion"] = []string{c.region}
	}
	return requests, err
}

// creationRequests returns the requests for a new EC2 resource. Tagging it is a request of its own.
func creationRequests(c *call, action, resourceType string, byType map[string]tags) []testkit.Request {
	arn, context := c.arn(resourceType+"/*"), requestTagKeys(byType[resourceType])
	requests := []testkit.Request{request("ec2:"+action, arn, context)}
	if len(byType[resourceType]) > 0 {
		requests = append(requests, request("ec2:CreateTags", arn, context, keys{"ec2:CreateAction": {action}}))
	}
	return requests
}

func (p *Proxy) instanceRequests(c *call) (requests []testkit.Request, err error) {
	for _, id := range slices.Concat(texts(c.form, "InstanceId"), texts(c.form, "ResourceId")) {
		reply, err := moto.Query[struct {
			Tags []struct {
				Key   string `xml:"key"`
				Value string `xml:"value"`
			} `xml:"tagSet>item"`
		}](p.Moto, "ec2", url.Values{
			"Action": {"DescribeTags"}, "Filter.1.Name": {"resource-id"}, "Filter.1.Value.1": {id},
		})
		if err != nil {
			return nil, err
		}
		present := tags{}
		for _, tag := range reply.Tags {
			present[tag.Key] = tag.Value
		}
		requests = append(requests, request(c.name(), c.arn("instance/"+id),
			resourceTagKeys(present), requestTagKeys(parseTags(c.form, "Tag"))))
	}
	return requests, nil
}

func (p *Proxy) profileRequests(c *call) ([]testkit.Request, error) {
	name, set := c.form.Get("InstanceProfileName"), parseTags(c.form, "Tags.member")
	if c.action == "CreateInstanceProfile" {
		arn := "arn:aws:iam::" + moto.Account + ":instance-profile" + cmp.Or(c.form.Get("Path"), "/") + name
		// While IAM creates a resource, the request's tags count as the resource's too.
		return []testkit.Request{
			request(c.name(), arn, requestTagKeys(set)),
			request("iam:TagInstanceProfile", arn, requestTagKeys(set), resourceTagKeys(set)),
		}, nil
	}
	profile, err := p.instanceProfile(name)
	if err != nil {
		return nil, err
	}
	present := tags{}
	for _, tag := range profile.Tags {
		present[tag.Key] = tag.Value
	}
	requests := []testkit.Request{request(c.name(), profile.ARN, resourceTagKeys(present), requestTagKeys(set))}
	if c.action == "AddRoleToInstanceProfile" {
		requests = append(requests, passRole(c.iam.role(c.form.Get("RoleName")).ARN))
	}
	return requests, nil
}

func passRole(arn string) testkit.Request {
	return request("iam:PassRole", arn, keys{"iam:PassedToService": {"ec2.amazonaws.com"}})
}

func (p *Proxy) queueRequests(c *call) ([]testkit.Request, error) {
	arn := c.arn(path.Base(cmp.Or(c.fields.QueueName, c.fields.QueueURL)))
	requests := []testkit.Request{request(c.name(), arn)}
	q, err := p.queue(arn)
	if c.action == "ReceiveMessage" && q.Key != "" {
		requests = append(requests, request("kms:Decrypt", q.Key, c.viaService()))
	}
	return requests, err
}

// viaService returns the condition keys of a request that the called service makes to KMS for the caller.
func (c *call) viaService() keys {
	return keys{"kms:ViaService": {c.service + "." + c.region + ".amazonaws.com"}, "kms:CallerAccount": {moto.Account}}
}
