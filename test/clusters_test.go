package test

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

// moto forgets a cluster's access config, and gives all clusters one issuer, no security group, and a
// certificate authority that is not base64.

// describeAs lays the fields of a JSON object over moto's description of a cluster.
func (f *fakeAWS) describeAs(cluster, fields string) { f.described.Store(cluster, fields) }

func (f *fakeAWS) noteAccessConfig(request *http.Request) {
	if request.Method != http.MethodPost || request.URL.Path != "/clusters" {
		return
	}
	var cluster struct {
		Name         string
		AccessConfig json.RawMessage
	}
	if assert.NoError(f.t, json.Unmarshal([]byte(peek(request)), &cluster)) && cluster.AccessConfig != nil {
		f.describeAs(cluster.Name, `{"accessConfig": `+string(cluster.AccessConfig)+`}`)
	}
}

var clusterPath = regexp.MustCompile(`^/clusters(/[^/]+)?$`)

func (f *fakeAWS) completeDescription(response *http.Response) error {
	if response.StatusCode != http.StatusOK || !clusterPath.MatchString(response.Request.URL.Path) {
		return nil
	}
	var (
		answer struct {
			Cluster map[string]json.RawMessage `json:"cluster"`
		}
		name string
	)
	if err := errors.Join(json.NewDecoder(response.Body).Decode(&answer), json.Unmarshal(answer.Cluster["name"], &name), response.Body.Close()); err != nil {
		return err
	}
	id := sha256.Sum256(answer.Cluster["arn"])
	answer.Cluster["identity"] = fmt.Appendf(nil, `{"oidc": {"issuer": "https://oidc.example.com/id/%X"}}`, id[:16])
	answer.Cluster["certificateAuthority"] = fmt.Appendf(nil, `{"data": %q}`, base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%x", id)))
	if fields, ok := f.described.Load(name); ok {
		if err := json.Unmarshal([]byte(fields.(string)), &answer.Cluster); err != nil {
			return err
		}
	}
	body, err := json.Marshal(answer)
	response.Body = io.NopCloser(bytes.NewReader(body))
	response.Header.Del("Content-Length")
	return err
}

func (f *fakeAWS) listAddons(w http.ResponseWriter, r *http.Request) {
	names := []any{"vpc-cni"}
	if name, ok := f.addons.Load(r.PathValue("cluster")); ok {
		names = append(names, name)
	}
	assert.NoError(f.t, json.NewEncoder(w).Encode(object{"addons": names}))
}
