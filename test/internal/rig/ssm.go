//go:build e2e

package rig

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/stretchr/testify/assert"
)

// FirstAMIs is the date of the AMIs that a fake AWS starts with.
const FirstAMIs = "20260714"

// PublishAMIs makes the AMIs of a date the recommended ones.
func (f *AWS) PublishAMIs(date string) { f.amiRelease.Store(&date) }

// These match the SSM parameters that Karpenter reads, and the parameters next to them that name the AMI release.
var (
	amazonLinuxPath  = regexp.MustCompile(`^/aws/service/eks/optimized-ami/(1\.\d+)/amazon-linux-(2|2-arm64|2023/(x86_64|arm64)/(standard|nvidia))/recommended/`)
	bottlerocketPath = regexp.MustCompile(`^/aws/service/bottlerocket/aws-k8s-1\.\d+(-nvidia)?/(x86_64|arm64)/latest/`)
	windowsPath      = regexp.MustCompile(`^/aws/service/ami-windows-latest/Windows_Server-20(19|22|25)-English-Core-EKS_Optimized-1\.\d+/`)
)

// pinnedReleases matches the part of a parameter's name that picks one release, by the word that picks the newest. The
// group is the release's date. A Bottlerocket release has the date as its patch number.
var pinnedReleases = map[string]*regexp.Regexp{
	"/recommended/": regexp.MustCompile(`/amazon-eks-node-al2023-[\w.-]+-v(\d+)/`),
	"/latest/":      regexp.MustCompile(`/1\.\d+\.(\d+)/`),
}

// AMIID returns the ID of the AMI that an SSM parameter recommends on a date.
func AMIID(parameter, date string) string {
	return fmt.Sprintf("ami-%.8x", sha256.Sum256([]byte(parameter+date)))
}

func (f *AWS) getParameter(w http.ResponseWriter, r *http.Request) {
	var asked struct{ Name string }
	assert.NoError(f.T, json.NewDecoder(r.Body).Decode(&asked))
	name, date := asked.Name, *f.amiRelease.Load()
	for newest, pattern := range pinnedReleases {
		if pinned := pattern.FindStringSubmatch(name); pinned != nil {
			name, date = strings.Replace(name, pinned[0], newest, 1), pinned[1]
		}
	}
	linux, last := amazonLinuxPath.FindStringSubmatch(name), filepath.Base(name)
	var value string
	isBottlerocket := bottlerocketPath.MatchString(name)
	switch {
	case last == "image_id" && (linux != nil || isBottlerocket || windowsPath.MatchString(name)):
		value = AMIID(name, date)
	case last == "release_version" && linux != nil:
		value = linux[1] + ".2-" + date
	case last == "image_version" && isBottlerocket:
		value = "1.55." + date + "-d93bb1b1"
	default:
		w.Header().Set("X-Amzn-Errortype", "ParameterNotFound")
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	assert.NoError(f.T,
		json.NewEncoder(w).Encode(Object{"Parameter": Object{"Name": asked.Name, "Type": "String", "Value": value}}))
}
