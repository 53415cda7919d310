package test

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
)

type association struct {
	ID             string            `json:"associationId"`
	ARN            string            `json:"associationArn"`
	ClusterName    string            `json:"clusterName"`
	Namespace      string            `json:"namespace"`
	ServiceAccount string            `json:"serviceAccount"`
	RoleARN        string            `json:"roleArn"`
	Tags           map[string]string `json:"tags"`
	// The trust policy tests the session's tags, so this must stay false.
	DisableSessionTags bool `json:"disableSessionTags"`
}

// associations answers the EKS routes that the provider uses for Pod Identity.
type associations struct {
	mu   sync.Mutex
	byID map[string]*association
	made int
}

func (a *associations) live() []*association {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Collect(maps.Values(a.byID))
}

func (a *associations) addRoutes(mux *http.ServeMux) {
	serve(mux, &a.mu, "associations", map[string]func(*http.Request) (*[]*association, int){
		"GET /clusters/{cluster}/pod-identity-associations": func(*http.Request) (*[]*association, int) {
			return new(slices.Collect(maps.Values(a.byID))), http.StatusOK
		},
	})
	serve(mux, &a.mu, "association", map[string]func(*http.Request) (*association, int){
		"POST /clusters/{cluster}/pod-identity-associations":        a.create,
		"GET /clusters/{cluster}/pod-identity-associations/{id}":    describer(a.byID, "id"),
		"DELETE /clusters/{cluster}/pod-identity-associations/{id}": deleter(a.byID, "id"),
	})
}

func (a *associations) create(r *http.Request) (*association, int) {
	var made association
	if json.NewDecoder(r.Body).Decode(&made) != nil {
		return nil, http.StatusBadRequest
	}
	a.made++
	made.ClusterName, made.ID = r.PathValue("cluster"), "a-"+strconv.Itoa(a.made)
	made.ARN = "arn:aws:eks:us-west-2:" + account + ":podidentityassociation/" + made.ClusterName + "/" + made.ID
	a.byID[made.ID] = &made
	return &made, http.StatusOK
}
