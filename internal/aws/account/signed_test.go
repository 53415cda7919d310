package account

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/smithy-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fakeNetwork records each request, and answers with the next response. A response with an error has the status 400.
type fakeNetwork struct {
	responses []string
	requests  []*http.Request
	bodies    []string
}

func (n *fakeNetwork) Do(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	response, status := n.responses[len(n.requests)], http.StatusOK
	n.requests, n.bodies = append(n.requests, request), append(n.bodies, string(body))
	if strings.Contains(response, "<Error>") {
		status = http.StatusBadRequest
	}
	return &http.Response{StatusCode: status, Body: io.NopCloser(strings.NewReader(response))}, err
}

// connect returns a client whose signed calls go to a fake network, and that has only these AWS settings: env lists
// NAME=VALUE pairs, and profile is the content of the default profile.
func connect(t *testing.T, region, env, profile string, responses ...string) (*Client, *fakeNetwork) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	file := filepath.Join(t.TempDir(), "config")
	require.NoError(t, os.WriteFile(file, []byte("[default]\n"+profile+"\n"), 0o600))
	t.Setenv("AWS_CONFIG_FILE", file)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", file+".absent")
	env += " AWS_ACCESS_KEY_ID=key AWS_SECRET_ACCESS_KEY=secret AWS_SESSION_TOKEN=token"
	for variable := range strings.FieldsSeq(env) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	client, err := Connect(t.Context(), region, "")
	require.NoError(t, err)
	network := &fakeNetwork{responses: responses}
	client.settings.HTTPClient = network
	return client, network
}

// parameterRequest returns the request that reads an SSM parameter. The arguments are as for [connect].
func parameterRequest(t *testing.T, region, env, profile string) *http.Request {
	client, network := connect(t, region, env, profile, `{"Parameter": {"Value": "a"}}`)
	value, err := client.Parameter(t.Context(), "/name")
	require.NoError(t, err)
	assert.Equal(t, "a", value)
	return network.requests[0]
}

func TestASignedCallGoesToTheRegionsPartition(t *testing.T) {
	for region, want := range map[string]string{
		"eu-west-1":      "https://ssm.eu-west-1.amazonaws.com/",
		"cn-north-1":     "https://ssm.cn-north-1.amazonaws.com.cn/",
		"eusc-de-east-1": "https://ssm.eusc-de-east-1.amazonaws.eu/",
	} {
		request := parameterRequest(t, region, "", "")
		assert.Equal(t, want, request.URL.String())
		assert.Regexp(t, `Credential=key/\d{8}/`+region+`/ssm/aws4_request, SignedHeaders=.*x-amz-target`,
			request.Header.Get("Authorization"))
		assert.Equal(t, "token", request.Header.Get("X-Amz-Security-Token"))
	}
}

// The expected AWS hosts come from botocore's endpoint rules for SSM.
func TestASignedCallFollowsTheEndpointSettings(t *testing.T) {
	const (
		fips, dualStack = "AWS_USE_FIPS_ENDPOINT=true ", "AWS_USE_DUALSTACK_ENDPOINT=true "
		envAll, envOwn  = "AWS_ENDPOINT_URL=https://env-all.test ", "AWS_ENDPOINT_URL_SSM=https://env-own.test "
		ignore          = "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS=true"
		profileAll      = "endpoint_url = https://profile-all.test\n"
		profileOwn      = "services = own\n[services own]\nssm =\n  endpoint_url = https://profile-own.test"
	)
	for _, c := range []struct{ region, env, profile, want string }{
		{"us-east-1", fips, "", "ssm-fips.us-east-1.amazonaws.com"},
		{"us-east-1", "", "use_fips_endpoint = true", "ssm-fips.us-east-1.amazonaws.com"},
		{"us-gov-west-1", fips, "", "ssm.us-gov-west-1.amazonaws.com"},
		{"eu-west-1", dualStack, "", "ssm.eu-west-1.api.aws"},
		{"us-east-1", fips + dualStack, "", "ssm-fips.us-east-1.api.aws"},
		{"eu-west-1", envAll + envOwn, profileAll + profileOwn, "env-own.test"},
		{"eu-west-1", envAll, profileAll + profileOwn, "env-all.test"},
		{"eu-west-1", "", profileAll + profileOwn, "profile-own.test"},
		{"eu-west-1", "", profileAll, "profile-all.test"},
		{"eu-west-1", "AWS_ENDPOINT_URL_SQS=https://queue.test", "", "ssm.eu-west-1.amazonaws.com"},
		{"eu-west-1", envAll + envOwn + ignore, profileOwn, "ssm.eu-west-1.amazonaws.com"},
	} {
		assert.Equal(t, c.want, parameterRequest(t, c.region, c.env, c.profile).URL.Host, c)
	}
}

// The expected AWS hosts come from the endpoint rules in the SDK's clients for these services.
func TestEventBridgeAndCloudFormationHaveTheirOwnEndpoints(t *testing.T) {
	const fipsDualStack = "AWS_USE_FIPS_ENDPOINT=true AWS_USE_DUALSTACK_ENDPOINT=true"
	for _, c := range []struct {
		service           service
		region, env, want string
	}{
		{eventBridge, "us-east-1", fipsDualStack, "https://events-fips.us-east-1.api.aws/"},
		{eventBridge, "us-gov-west-1", fipsDualStack, "https://events.us-gov-west-1.api.aws/"},
		{cloudFormation, "us-gov-west-1", fipsDualStack, "https://cloudformation-fips.us-gov-west-1.api.aws/"},
		{eventBridge, "eu-west-1", "AWS_ENDPOINT_URL_EVENTBRIDGE=https://own.test", "https://own.test"},
		{cloudFormation, "eu-west-1", "AWS_ENDPOINT_URL_CLOUDFORMATION=https://own.test", "https://own.test"},
	} {
		client, _ := connect(t, c.region, c.env, "")
		endpoint, err := client.endpoint(t.Context(), c.service)
		require.NoError(t, err)
		assert.Equal(t, c.want, endpoint)
	}
}

func TestAStackIsReadThroughThrottlingAndPages(t *testing.T) {
	page := func(id, next string) string {
		return `<ListStackResourcesResponse><ListStackResourcesResult><StackResourceSummaries><member>
			<LogicalResourceId>` + id + `</LogicalResourceId><PhysicalResourceId>p</PhysicalResourceId>
			<ResourceType>t</ResourceType></member></StackResourceSummaries>` + next +
			`</ListStackResourcesResult></ListStackResourcesResponse>`
	}
	client, network := connect(t, "eu-west-1", "", "",
		`<ErrorResponse><Error><Code>Throttling</Code></Error></ErrorResponse>`,
		`<DescribeStackResourcesResponse><DescribeStackResourcesResult><StackResources><member><StackName>s</StackName>
			</member></StackResources></DescribeStackResourcesResult></DescribeStackResourcesResponse>`,
		page("A", "<NextToken>more</NextToken>"), page("B", ""))
	stack, err := client.StackOf(t.Context(), "p")
	require.NoError(t, err)
	assert.Equal(t, Stack{"s", []StackResource{{"A", "p", "t"}, {"B", "p", "t"}}}, stack)
	assert.Equal(t, []string{
		"Action=ListStackResources&StackName=s&Version=2010-05-15",
		"Action=ListStackResources&NextToken=more&StackName=s&Version=2010-05-15",
	}, network.bodies[2:])
}

func TestInstancesAreReadFromEveryPage(t *testing.T) {
	page := func(tag, next string) string {
		return `<DescribeInstancesResponse><reservationSet><item><instancesSet><item><tagSet><item><key>` + tag +
			`</key></item></tagSet></item></instancesSet></item></reservationSet>` + next +
			`</DescribeInstancesResponse>`
	}
	client, network := connect(t, "eu-west-1", "", "", page("a", "<nextToken>more</nextToken>"), page("b", ""))
	instances, err := client.Instances(t.Context(), "prod")
	require.NoError(t, err)
	assert.Equal(t, []Instance{{TagKeys: []string{"a"}}, {TagKeys: []string{"b"}}}, instances)
	assert.Contains(t, network.bodies[1], "NextToken=more")
}

func TestRulesAndTargetsAreReadFromEveryPage(t *testing.T) {
	client, network := connect(t, "eu-west-1", "", "",
		`{"RuleNames": ["a"], "NextToken": "more"}`, `{"RuleNames": ["b"]}`,
		`{"EventPattern": "{\"source\": [\"aws.ec2\"]}"}`, `{"Targets": [{}], "NextToken": "x"}`, `{"Targets": [{}]}`,
		`{"State": "DISABLED"}`, `{"Targets": [{}]}`)
	rules, err := client.RulesWithTarget(t.Context(), "queue")
	require.NoError(t, err)
	assert.Equal(t, []Rule{
		{Name: "a", Pattern: `{"source": ["aws.ec2"]}`, Sources: []string{"aws.ec2"}, Targets: 2},
		{Name: "b", Targets: 1, Disabled: true},
	}, rules)
	assert.JSONEq(t, `{"TargetArn": "queue", "NextToken": "more"}`, network.bodies[1])
}

func TestAProxysPageIsNotAnEmptyList(t *testing.T) {
	client, _ := connect(t, "eu-west-1", "", "", "<html>Sign in</html>")
	_, err := client.Instances(t.Context(), "prod")
	assert.ErrorContains(t, err, "ec2:DescribeInstances: the response is not the XML that AWS sends")
}

func TestExpiredCredentialsAreToldFromAMissingPermission(t *testing.T) {
	for code, want := range map[string]bool{"ExpiredToken": true, "RequestExpired": true, "AccessDenied": false} {
		err := explain(ec2.failed("DescribeSubnets", &smithy.GenericAPIError{Code: code}))
		assert.Equal(t, want, IsSignedOut(err), code)
	}
}
