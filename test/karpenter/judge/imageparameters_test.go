//go:build e2e

package judge

import (
	"context"
	"strings"
	"testing"

	"github.com/aws/karpenter-provider-aws/pkg/providers/amifamily"
	"github.com/aws/karpenter-provider-aws/pkg/providers/ssm"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	awsclass "github.com/genhcl/genhcl/internal/aws/nodeclass"
)

// askedParameters records the SSM parameters that Karpenter reads.
type askedParameters []string

func (a *askedParameters) Get(_ context.Context, parameter ssm.Parameter) (string, error) {
	*a = append(*a, parameter.Name)
	return "ami-1", nil
}

func TestDoctorReadsTheSameAMIParametersAsKarpenter(t *testing.T) {
	for _, alias := range []string{
		"AL2@latest", "AL2@v20240807", "AL2023@latest", "AL2023@v20260714", "Bottlerocket@latest",
		"Bottlerocket@v1.55.0", "Bottlerocket@1.55.0", "Windows2019@latest", "Windows2022@latest", "Windows2025@latest",
	} {
		family, version, _ := strings.Cut(alias, "@")
		var asked askedParameters
		_, err := amifamily.GetAMIFamily(family, nil).DescribeImageQuery(t.Context(), &asked, "1.32", version)
		require.NoError(t, err)
		ours := awsclass.ImageParameters(strings.ToLower(family), version, "1.32")
		assert.NotEmpty(t, ours, alias)
		assert.Subset(t, asked, ours, alias)
	}
}
