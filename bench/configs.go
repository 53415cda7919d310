//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func folderName(cluster int) string { return fmt.Sprintf("cluster-%05d", cluster) }

func configPath(dir string, clusters int, extension string) string {
	return filepath.Join(dir, fmt.Sprint(clusters, extension))
}

// Each cluster has its own name, region, account, issuer and subnets, and all five parts.
const (
	clusterARN  = "arn:aws:eks:%[2]s:%012[3]d:cluster/%[1]s"
	providerARN = "arn:aws:iam::%012[3]d:oidc-provider/oidc.eks.%[2]s.amazonaws.com/id/%032[4]X"
	subnets     = `["subnet-%016[4]x0", "subnet-%016[4]x1"]`

	sharedYAML  = "karpenter:\n  version: 1.14.1\ntags:\n  Team: platform\n"
	clusterYAML = "cluster:\n  arn: " + clusterARN + "\n  oidcProviderArn: " + providerARN + "\nfargate:\n  subnetIds: " + subnets
	sharedJSON  = `"tags": {"Team": "platform"}`
	clusterJSON = `"cluster": {"arn": "` + clusterARN + `", "oidcProviderArn": "` + providerARN + `"}, "fargate": {"subnetIds": ` + subnets + `}`
)

func fill(template string, cluster int) string {
	regions := []string{"eu-west-1", "us-east-2", "ap-northeast-1"}
	return fmt.Sprintf(template, folderName(cluster), regions[cluster%len(regions)], 111122223333+cluster/10, cluster)
}

// writeConfigs writes each size as YAML for genhcl, and as JSON, which is its quickest, for the peer.
func writeConfigs(dir string, sizes ...int) (err error) {
	for _, size := range sizes {
		asYAML, asJSON := bytes.NewBufferString(sharedYAML), bytes.NewBufferString("{"+sharedJSON+", ")
		if size == 1 {
			fmt.Fprintln(asYAML, fill(clusterYAML, 0))
			fmt.Fprint(asJSON, fill(clusterJSON, 0), "}")
		} else {
			asYAML.WriteString("clusters:\n")
			asJSON.WriteString(`"clusters": {`)
			for i := range size {
				fmt.Fprintf(asYAML, "  %s:\n    %s\n", folderName(i), strings.ReplaceAll(fill(clusterYAML, i), "\n", "\n    "))
				fmt.Fprintf(asJSON, "%q: {%s},", folderName(i), fill(clusterJSON, i))
			}
			asJSON.Truncate(asJSON.Len() - len(","))
			asJSON.WriteString("}}")
		}
		err = errors.Join(err, os.WriteFile(configPath(dir, size, ".yaml"), asYAML.Bytes(), 0o666), os.WriteFile(configPath(dir, size, ".json"), asJSON.Bytes(), 0o666))
	}
	return err
}
