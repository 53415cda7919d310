//go:build e2e

package rig

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
)

// Association is an EKS Pod Identity association.
type Association struct {
	ID             string            `json:"associationId"`
	ARN            string            `json:"associationArn"`
	ClusterName    string            `json:"clusterName"`
	Namespace      string            `json:"namespace"`
	ServiceAccount string            `json:"serviceAccount"`
	RoleARN        string            `json:"roleArn"`
	Tags           map[string]string `json:"tags"`
	// The trust policy has conditions on the session's tags, so this must stay false.
	DisableSessionTags bool `json:"disableSessionTags"`
}

// associations serves the EKS routes that the provider calls for Pod Identity. moto has none of them.
type associations struct {
	mu    sync.Mutex
	byID  map[string]*Association
	count int
}

// Live returns the associations that exist now.
func (a *associations) Live() []*Association {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Collect(maps.Values(a.byID))
}

func (a *associations) addRoutes(mux *http.ServeMux) {
	addEKSRoutes(mux, &a.mu, "associations", map[string]func(*http.Request) (*[]*Association, int){
		"GET /clusters/{cluster}/pod-identity-associations": func(*http.Request) (*[]*Association, int) {
			return new(slices.Collect(maps.Values(a.byID))), http.StatusOK
		},
	})
	addEKSRoutes(mux, &a.mu, "association", map[string]func(*http.Request) (*Association, int){
		"POST /clusters/{cluster}/pod-identity-associations":        a.create,
		"GET /clusters/{cluster}/pod-identity-associations/{id}":    describeHandler(a.byID, "id"),
		"DELETE /clusters/{cluster}/pod-identity-associations/{id}": deleteHandler(a.byID, "id"),
	})
}

func (a *associations) create(r *http.Request) (*Association, int) {
	var created Association
	if json.NewDecoder(r.Body).Decode(&created) != nil {
		return nil, http.StatusBadRequest
	}
	a.count++
	created.ClusterName, created.ID = r.PathValue("cluster"), "a-"+strconv.Itoa(a.count)
	created.ARN = "arn:aws:eks:us-west-2:" + Account + ":podidentityassociation/" + created.ClusterName + "/" +
		created.ID
	a.byID[created.ID] = &created
	return &created, http.StatusOK
}
