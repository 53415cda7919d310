package live

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// recorder answers in place of the network.
type recorder struct{ request *http.Request }

func (r *recorder) Do(request *http.Request) (*http.Response, error) {
	r.request = request
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(`{"Parameter": {"Value": "a"}}`))}, nil
}

func TestASignedCallGoesToTheRegionsPartition(t *testing.T) {
	for region, want := range map[string]string{
		"eu-west-1":      "https://ssm.eu-west-1.amazonaws.com/",
		"cn-north-1":     "https://ssm.cn-north-1.amazonaws.com.cn/",
		"eusc-de-east-1": "https://ssm.eusc-de-east-1.amazonaws.eu/",
	} {
		var network recorder
		account := Account{Region: region, settings: aws.Config{
			HTTPClient: &network,
			Retryer:    func() aws.Retryer { return aws.NopRetryer{} },
			Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
				return aws.Credentials{AccessKeyID: "key", SecretAccessKey: "secret", SessionToken: "token"}, nil
			}),
		}}
		value, err := account.Parameter(t.Context(), "/name")
		require.NoError(t, err)
		assert.Equal(t, "a", value)
		assert.Equal(t, want, network.request.URL.String())
		assert.Regexp(t, `Credential=key/\d{8}/`+region+`/ssm/aws4_request, SignedHeaders=.*x-amz-target`, network.request.Header.Get("Authorization"))
		assert.Equal(t, "token", network.request.Header.Get("X-Amz-Security-Token"))
	}
}
