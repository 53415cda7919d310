//go:build e2e

package test

import (
	"encoding/json"
	"net/http"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/genhcl/genhcl/test/internal/rig"
)

const configMaps = "/api/v1/namespaces/kube-system/configmaps"

type configMap struct {
	Metadata struct {
		Name            string            `json:"name"`
		ResourceVersion string            `json:"resourceVersion,omitempty"`
		Labels          map[string]string `json:"labels,omitempty"`
		Annotations     map[string]string `json:"annotations,omitempty"`
	} `json:"metadata"`
	Data       map[string]string `json:"data"`
	BinaryData map[string][]byte `json:"binaryData,omitempty"`
}

type row struct {
	RoleARN, Username string
	Groups            []string
}

// getAWSAuth returns the ConfigMap, or nil if there is none.
func getAWSAuth(s *rig.APIServer) *configMap {
	s.T.Helper()
	status, body := s.Request(http.MethodGet, configMaps+"/aws-auth", nil)
	if status == http.StatusNotFound {
		return nil
	}
	require.Equal(s.T, http.StatusOK, status, string(body))
	var found configMap
	require.NoError(s.T, json.Unmarshal(body, &found))
	return &found
}

func deleteAWSAuth(s *rig.APIServer) { s.Request(http.MethodDelete, configMaps+"/aws-auth", nil) }

// seedAWSAuth creates aws-auth again with the given mapRoles, and with other data that genhcl must keep.
func seedAWSAuth(s *rig.APIServer, mapRoles string) *configMap {
	s.T.Helper()
	deleteAWSAuth(s)
	seeded := configMap{
		Data: map[string]string{"mapRoles": mapRoles, "mapUsers": "- userarn: arn:aws:iam::" + rig.Account +
			":user/ops\n", "note": "kept"},
		BinaryData: map[string][]byte{"blob": {0, 255}},
	}
	seeded.Metadata.Name = "aws-auth"
	seeded.Metadata.Labels = map[string]string{"team": "ops"}
	seeded.Metadata.Annotations = map[string]string{"ticket": "42"}
	body, err := json.Marshal(seeded)
	require.NoError(s.T, err)
	status, reply := s.Request(http.MethodPost, configMaps, body)
	require.Equal(s.T, http.StatusCreated, status, string(reply))
	return &seeded
}

// requireAWSAuth requires that aws-auth's data, labels and annotations are exactly those of want.
func requireAWSAuth(s *rig.APIServer, want *configMap) {
	s.T.Helper()
	got := getAWSAuth(s)
	got.Metadata.ResourceVersion = want.Metadata.ResourceVersion
	require.Equal(s.T, want, got)
}

// mapRoles reads mapRoles with the library that EKS's authenticator uses.
func mapRoles(s *rig.APIServer) []row {
	s.T.Helper()
	var rows []row
	require.NoError(s.T, yaml.Unmarshal([]byte(getAWSAuth(s).Data["mapRoles"]), &rows))
	return rows
}
