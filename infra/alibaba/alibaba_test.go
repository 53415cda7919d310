package alibaba_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/infra/alibaba"
	"github.com/genhcl/genhcl/tf"
)

func TestChangingTheAccessKeyAfterNewDoesNotChangeTheChartValues(t *testing.T) {
	key := &alibaba.AccessKey{SecretName: "before"}
	parts, err := alibaba.New(alibaba.Config{
		Cluster: alibaba.Cluster{
			ID: tf.Text("c0123456789abcdef"), Region: tf.Text("cn-hangzhou"), Endpoint: tf.Text("https://example.com"),
		},
		Karpenter:  alibaba.Karpenter{Version: "0.2.4"},
		Controller: alibaba.ControllerConfig{AccessKey: key},
	})
	require.NoError(t, err)
	before, err := parts.ChartValues()
	require.NoError(t, err)

	key.SecretName = "after"
	after, err := parts.ChartValues()
	require.NoError(t, err)
	assert.Equal(t, before, after)
}
