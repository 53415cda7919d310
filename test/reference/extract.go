package main

import (
	"encoding/json"
	"fmt"
	"path"

	"github.com/genhcl/genhcl/release"
)

// provider is the upstream project of one cloud's Karpenter.
type provider struct {
	name, url string
	checkout  string   // the user's own clone; empty if the project must be cloned
	revisions []string // the git tags and commits that the data is read from
	extract   func(repository) (files, error)
}

// Every provider keeps its CRDs and its chart's default values at these paths.
const (
	crdFolder  = "pkg/apis/crds"
	valuesFile = "charts/karpenter/values.yaml"
)

// awsRelease says where the data for one minor version of Karpenter for AWS is read from.
type awsRelease struct {
	minor, lastPatch string
	revision         string // a tag or a commit
	template         string // the path of the getting-started CloudFormation template
	permissionsOnly  bool   // If true, the CRDs and chart values are not extracted.
}

// awsReleases returns every minor version that genhcl supports. Each is read at the git tag of its last patch release.
// The template comes from the "preview" docs, because upstream updates a version's own docs only after tagging, and
// backports later changes to them.
func awsReleases() (releases []awsRelease) {
	const template = "website/content/en/%s/getting-started/getting-started-with-%s/cloudformation.yaml"
	for _, minor := range release.Minors() {
		version, _ := release.Parse(minor) // cannot fail for a known minor
		patch := version.LastPatch().String()
		r := awsRelease{minor, patch, "v" + patch, fmt.Sprintf(template, "preview", "karpenter"), false}
		switch minor {
		case "0.25", "0.26":
			r.template = fmt.Sprintf(template, "preview", "eksctl")
		case "1.15":
			// genhcl's support for 1.15 was written from the v1.15 docs at this commit, and has not been tested with
			// the CRDs or the chart of 1.15. To test with them, delete this case.
			r.revision = "6d1426c4c5155fbcba2a36175f26557e6ffc9363"
			r.template = fmt.Sprintf(template, "v1.15", "karpenter")
			r.permissionsOnly = true
		}
		releases = append(releases, r)
	}
	return releases
}

func awsProvider() provider {
	p := provider{name: "aws", url: "https://github.com/aws/karpenter-provider-aws", extract: extractAWS}
	p.revisions = []string{"v" + instanceTypesRelease}
	for _, r := range awsReleases() {
		p.revisions = append(p.revisions, r.revision)
	}
	return p
}

// extractAWS returns the permissions, CRDs and chart values of each minor version, and the instance types.
func extractAWS(repo repository) (files, error) {
	releases, byMinor := awsReleases(), map[string]*permissions{}
	for _, r := range releases {
		template, err := repo.read(r.revision, r.template)
		if err != nil {
			return nil, err
		}
		if byMinor[r.minor], err = parseTemplate(r.lastPatch, string(template)); err != nil {
			return nil, fmt.Errorf("%s:%s: %w", r.revision, r.template, err)
		}
	}
	// The zonal-shift statement in the template of 1.12 is wrong. Upstream corrected it in 1.13.
	byMinor["1.12"].Grants = byMinor["1.13"].Grants

	out := files{}
	var err error
	for _, r := range releases {
		folder := "karpenter/" + r.minor
		if r.permissionsOnly {
			folder = "karpenter-" + r.minor
		}
		if out[folder+"/permissions.json"], err = json.MarshalIndent(byMinor[r.minor], "", " "); err != nil {
			return nil, err
		}
		if r.permissionsOnly {
			continue
		}
		// Each CRD file starts with "---", so the joined files are valid YAML.
		if out[folder+"/crds.yaml.gz"], err = repo.readFolder(r.revision, crdFolder); err != nil {
			return nil, err
		}
		if out[folder+"/values.yaml.gz"], err = repo.read(r.revision, valuesFile); err != nil {
			return nil, err
		}
	}
	out["ec2/instance-types.json.gz"], err = extractInstanceTypes(repo)
	return out, err
}

func azureProvider() provider {
	return chartProvider("azure", "https://github.com/Azure/karpenter-provider-azure",
		release.Azure().Newest(), "karpenter.azure.com_aksnodeclasses.yaml")
}

func alibabaProvider() provider {
	return chartProvider("alibaba", "https://github.com/AliyunContainerService/karpenter-provider-alibabacloud",
		release.Alibaba().Newest(), "karpenter.alibabacloud.com_ecsnodeclasses.yaml")
}

// chartProvider returns a provider whose data is three files of one release: the chart's values, and the CRDs of the
// node pool and the node class.
func chartProvider(name, url string, version release.Version, nodeClassCRD string) provider {
	tag := "v" + version.String()
	sources := []string{valuesFile, crdFolder + "/karpenter.sh_nodepools.yaml", crdFolder + "/" + nodeClassCRD}
	extract := func(repo repository) (files, error) {
		out := files{}
		for _, source := range sources {
			content, err := repo.read(tag, source)
			if err != nil {
				return nil, err
			}
			out[path.Join(name, version.Minor(), path.Base(source)+".gz")] = content
		}
		return out, nil
	}
	return provider{name: name, url: url, revisions: []string{tag}, extract: extract}
}
