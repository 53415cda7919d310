//go:build e2e

package rig

import (
	"encoding/base64"
	"slices"
)

// CreateNodeGroup creates a managed node group. The arguments, as those of fmt.Sprintf, give the request in YAML.
func (f *AWS) CreateNodeGroup(region, cluster, format string, args ...any) {
	f.T.Helper()
	f.Call("eks", region, "/clusters/"+cluster+"/node-groups", string(AsJSON(f.T, YAMLObject(f.T, format, args...))),
		nil)
}

// AddLaunchTemplate creates a launch template, or with the action CreateLaunchTemplateVersion a new version of it. The
// data are pairs of a name below LaunchTemplateData and its value. UserData is plain text.
func (f *AWS) AddLaunchTemplate(region, action, name string, data ...string) {
	f.T.Helper()
	parameters := []string{"LaunchTemplateName", name}
	for pair := range slices.Chunk(data, 2) {
		value := pair[1]
		if pair[0] == "UserData" {
			value = base64.StdEncoding.EncodeToString([]byte(value))
		}
		parameters = append(parameters, "LaunchTemplateData."+pair[0], value)
	}
	f.EC2(region, action, parameters...)
}
