//go:build unix

package main

import (
	"bufio"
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

// Each cluster has its own name, region, account, issuer and subnets, and gets a Fargate profile as well as the default
// AWS resources.
const (
	clusterARN  = "arn:aws:eks:%[2]s:%012[3]d:cluster/%[1]s"
	providerARN = "arn:aws:iam::%012[3]d:oidc-provider/oidc.eks.%[2]s.amazonaws.com/id/%032[4]X"
	subnets     = `["subnet-%016[4]x0", "subnet-%016[4]x1"]`

	sharedYAML  = "karpenter:\n  version: 1.14.1\ntags:\n  Team: platform\n"
	clusterYAML = "cluster:\n  arn: " + clusterARN + "\n  oidcProviderArn: " + providerARN +
		"\nfargate:\n  subnetIds: " + subnets
	sharedJSON  = `"tags": {"Team": "platform"}`
	clusterJSON = `"cluster": {"arn": "` + clusterARN + `", "oidcProviderArn": "` + providerARN + `"}, ` +
		`"fargate": {"subnetIds": ` + subnets + `}`
)

// fill puts a cluster's name, region, account and number into a template. The clusters are numbered from 0.
func fill(template string, cluster int) string {
	regions := []string{"eu-west-1", "us-east-2", "ap-northeast-1"}
	return fmt.Sprintf(template, folderName(cluster), regions[cluster%len(regions)], 111122223333+cluster/10, cluster)
}

// writeConfigs writes a config for each number of clusters: in YAML for genhcl, and in JSON for the cdktf program,
// which reads JSON fastest.
func writeConfigs(dir string, sizes ...int) (err error) {
	for _, size := range sizes {
		err = errors.Join(err,
			create(configPath(dir, size, ".yaml"), size, writeYAML),
			create(configPath(dir, size, ".json"), size, writeJSON))
	}
	return err
}

// create streams a config to its file. The benchmark must use little memory, because the peak memory that is reported
// for a child process is never less than that of its parent.
func create(path string, size int, write func(*bufio.Writer, int)) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	write(out, size)
	return errors.Join(out.Flush(), file.Close())
}

func put(out *bufio.Writer, texts ...string) {
	for _, text := range texts {
		_, _ = out.WriteString(text) // Flush reports a failure
	}
}

func writeYAML(out *bufio.Writer, size int) { writeClusters(out, sharedYAML, clusterYAML, size) }

// writeClusters writes a config in YAML. own is the template of each cluster's own keys.
func writeClusters(out *bufio.Writer, shared, own string, size int) {
	put(out, shared)
	if size == 1 {
		put(out, fill(own, 0), "\n")
		return
	}
	put(out, "clusters:\n")
	for i := range size {
		put(out, "  ", folderName(i), ":\n    ", strings.ReplaceAll(fill(own, i), "\n", "\n    "), "\n")
	}
}

func writeJSON(out *bufio.Writer, size int) {
	put(out, "{", sharedJSON, ", ")
	if size == 1 {
		put(out, fill(clusterJSON, 0), "}")
		return
	}
	separator := `"clusters": {`
	for i := range size {
		put(out, separator, `"`, folderName(i), `": {`, fill(clusterJSON, i), "}")
		separator = ", "
	}
	put(out, "}}")
}
