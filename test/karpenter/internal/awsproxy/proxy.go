// Package awsproxy is the AWS endpoint that Karpenter calls in the tests. It is a stand-in: a proxy in front of moto
// that enforces IAM, which moto does not, and that answers the few calls that moto gets wrong.
//
// Start with [Proxy.serve]. It turns a call into the requests that IAM would check (requests.go), evaluates them
// against the policies that are attached to the caller's role at that moment (policy.go), and then answers.
package awsproxy

import (
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"

	"github.com/genhcl/genhcl/test/karpenter/internal/moto"
)

// Config connects a proxy to the rest of a test.
type Config struct {
	Moto    moto.Client
	Cluster string
	// Authenticate asks the cluster for the user name of a service account's token.
	Authenticate func(token, audience string) (user string, err error)
	// Report receives each [Denial], and any error of the proxy itself.
	Report func(error)
}

// Proxy serves every AWS service, for one cluster.
type Proxy struct {
	Config
	toMoto *httputil.ReverseProxy
	// instanceTypes returns every instance type by its name.
	instanceTypes func() (map[string]InstanceType, error)

	mu        sync.Mutex
	sessions  map[string]string         // access key → ARN of the role
	templates map[string]launchTemplate // by name
	images    map[string]image          // by ID
	running   map[string]Instance       // by ID
	actions   map[string]bool           // of every call so far
	grants    map[Grant]bool            // true once the grant has allowed a request
}

// New returns a proxy. The caller serves it.
func New(config Config) (*Proxy, error) {
	target, err := url.Parse(config.Moto.URL)
	if err != nil {
		return nil, err
	}
	p := &Proxy{
		Config: config, toMoto: httputil.NewSingleHostReverseProxy(target),
		sessions: map[string]string{}, templates: map[string]launchTemplate{}, images: map[string]image{},
		running: map[string]Instance{}, actions: map[string]bool{}, grants: map[Grant]bool{},
	}
	p.instanceTypes = sync.OnceValues(p.readInstanceTypes)
	// A controller that stops leaves a long poll of the queue open, which is harmless.
	p.toMoto.ErrorLog = log.New(io.Discard, "", 0)
	return p, nil
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c, err := parseCall(r)
	if err == nil {
		err = p.serve(w, c)
	}
	if err == nil || r.Context().Err() != nil {
		return
	}
	if denial, ok := errors.AsType[*Denial](err); ok {
		p.Report(denial)
		err = denial.response(c)
	}
	refusal, ok := errors.AsType[*apiError](err)
	if !ok {
		p.Report(fmt.Errorf("the AWS proxy failed on %s: %w", c.name(), err))
		refusal = &apiError{http.StatusInternalServerError, "InternalError", err.Error()}
	}
	refusal.write(w, c.service)
}

func (p *Proxy) serve(w http.ResponseWriter, c *call) error {
	var err error
	if c.iam, err = readIAM(p.Moto); err != nil {
		return err
	}
	if c.URL.Path == PodIdentityPath {
		return p.assumeRoleForPodIdentity(w, c)
	}
	p.mu.Lock()
	c.role, p.actions[c.name()] = p.sessions[c.accessKey], true
	p.mu.Unlock()
	if c.action == "AssumeRoleWithWebIdentity" {
		return p.assumeRoleWithWebIdentity(w, c)
	}

	requests, err := p.requests(c)
	if err != nil {
		return err
	}
	if err := p.authorize(c, requests); err != nil {
		return err
	}
	if c.form.Get("DryRun") == "true" {
		return &apiError{
			http.StatusPreconditionFailed, "DryRunOperation", "Request would have succeeded, but DryRun flag is set.",
		}
	}
	return p.answer(w, c)
}

// answer responds to a call that IAM allows. Each case fills a gap in moto.
func (p *Proxy) answer(w http.ResponseWriter, c *call) error {
	switch c.name() {
	case "ec2:CreateFleet":
		return p.createFleet(w, c)
	case "ec2:DescribeImages":
		return p.describeImages(w, c)
	case "ssm:GetParameter":
		return p.getParameter(w, c)
	case "ec2:DescribeInstanceTypes", "ec2:DescribeInstanceTypeOfferings":
		return p.describeCached(w, c)
	case "ec2:DescribeSpotPriceHistory":
		return p.describeSpotPrices(w)
	case "pricing:GetProducts":
		return p.getProducts(w)
	case "ec2:DescribeInstanceStatus": // Karpenter asks only for impaired instances, and moto lacks those filters
		return writeXML(w, struct{}{})
	case "iam:ListInstanceProfiles":
		return p.listInstanceProfiles(w, c)
	}
	p.track(c)
	p.toMoto.ServeHTTP(w, c.Request)
	return nil
}

// Actions returns the action of every call so far, such as ec2:CreateFleet.
func (p *Proxy) Actions() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Sorted(maps.Keys(p.actions))
}
