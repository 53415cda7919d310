//go:build e2e

package rig

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"

	"github.com/stretchr/testify/assert"
)

// This file corrects moto's description of an EKS cluster. moto drops the access config, and gives all clusters the
// same issuer, no security group, and a CA certificate that is not base64.

// OverrideCluster sets fields, given as a JSON object, that replace the same fields in moto's description of a cluster.
func (f *AWS) OverrideCluster(cluster, fields string) { f.overrides.Store(cluster, fields) }

func (f *AWS) saveAccessConfig(request *http.Request) {
	if request.Method != http.MethodPost || request.URL.Path != "/clusters" {
		return
	}
	var cluster struct {
		Name         string
		AccessConfig json.RawMessage
	}
	if assert.NoError(f.T, json.Unmarshal([]byte(PeekBody(request)), &cluster)) && cluster.AccessConfig != nil {
		f.OverrideCluster(cluster.Name, `{"accessConfig": `+string(cluster.AccessConfig)+`}`)
	}
}

var clusterPath = regexp.MustCompile(`^/clusters(/[^/]+)?$`)

func (f *AWS) completeDescription(response *http.Response) error {
	if response.StatusCode != http.StatusOK || !clusterPath.MatchString(response.Request.URL.Path) {
		return nil
	}
	var (
		reply struct {
			Cluster map[string]json.RawMessage `json:"cluster"`
		}
		name string
	)
	if err := errors.Join(json.NewDecoder(response.Body).Decode(&reply), json.Unmarshal(reply.Cluster["name"], &name),
		response.Body.Close()); err != nil {
		return err
	}
	id := sha256.Sum256(reply.Cluster["arn"])
	reply.Cluster["identity"] = fmt.Appendf(nil, `{"oidc": {"issuer": "https://oidc.example.com/id/%X"}}`, id[:16])
	reply.Cluster["certificateAuthority"] = fmt.Appendf(nil, `{"data": %q}`,
		base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%x", id)))
	if fields, ok := f.overrides.Load(name); ok {
		if err := json.Unmarshal([]byte(fields.(string)), &reply.Cluster); err != nil {
			return err
		}
	}
	body, err := json.Marshal(reply)
	response.Body = io.NopCloser(bytes.NewReader(body))
	response.Header.Del("Content-Length")
	return err
}

func (f *AWS) listAddons(w http.ResponseWriter, r *http.Request) {
	names := []any{"vpc-cni"}
	if name, ok := f.Addons.Load(r.PathValue("cluster")); ok {
		names = append(names, name)
	}
	assert.NoError(f.T, json.NewEncoder(w).Encode(Object{"addons": names}))
}
