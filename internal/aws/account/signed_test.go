package account

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// recorder answers in place of the network.
type recorder struct{ request *http.Request }

func (r *recorder) Do(request *http.Request) (*http.Response, error) {
	r.request = request
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(`{"Parameter": {"Value": "a"}}`))}, nil
}

// requestWith returns the request that reads an SSM parameter, under only these AWS settings.
// env lists NAME=VALUE, and profile is the content of the default profile.
func requestWith(t *testing.T, region, env, profile string) *http.Request {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	file := filepath.Join(t.TempDir(), "config")
	require.NoError(t, os.WriteFile(file, []byte("[default]\n"+profile+"\n"), 0o600))
	t.Setenv("AWS_CONFIG_FILE", file)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", file+".absent")
	for variable := range strings.FieldsSeq("AWS_ACCESS_KEY_ID=key AWS_SECRET_ACCESS_KEY=secret AWS_SESSION_TOKEN=token " + env) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	account, err := Connect(t.Context(), region, "")
	require.NoError(t, err)
	var network recorder
	account.settings.HTTPClient = &network
	value, err := account.Parameter(t.Context(), "/name")
	require.NoError(t, err)
	assert.Equal(t, "a", value)
	return network.request
}

func TestASignedCallGoesToTheRegionsPartition(t *testing.T) {
	for region, want := range map[string]string{
		"eu-west-1":      "https://ssm.eu-west-1.amazonaws.com/",
		"cn-north-1":     "https://ssm.cn-north-1.amazonaws.com.cn/",
		"eusc-de-east-1": "https://ssm.eusc-de-east-1.amazonaws.eu/",
	} {
		request := requestWith(t, region, "", "")
		assert.Equal(t, want, request.URL.String())
		assert.Regexp(t, `Credential=key/\d{8}/`+region+`/ssm/aws4_request, SignedHeaders=.*x-amz-target`, request.Header.Get("Authorization"))
		assert.Equal(t, "token", request.Header.Get("X-Amz-Security-Token"))
	}
}

// AWS's hosts here are those that botocore's endpoint rules for SSM give.
func TestASignedCallFollowsTheEndpointSettings(t *testing.T) {
	const (
		fips, dualStack = "AWS_USE_FIPS_ENDPOINT=true ", "AWS_USE_DUALSTACK_ENDPOINT=true "
		envAll, envOwn  = "AWS_ENDPOINT_URL=https://env-all.test ", "AWS_ENDPOINT_URL_SSM=https://env-own.test "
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
		{"eu-west-1", envAll + envOwn + "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS=true", profileOwn, "ssm.eu-west-1.amazonaws.com"},
	} {
		assert.Equal(t, c.want, requestWith(t, c.region, c.env, c.profile).URL.Host, c)
	}
}
