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

// AccessEntry is an EKS access entry.
type AccessEntry struct {
	ARN          string            `json:"accessEntryArn"`
	ClusterName  string            `json:"clusterName"`
	PrincipalARN string            `json:"principalArn"`
	Type         string            `json:"type"`
	Groups       []string          `json:"kubernetesGroups"`
	Tags         map[string]string `json:"tags"`
}

// accessEntries serves the EKS routes that the provider calls for an access entry. moto has none of them.
type accessEntries struct {
	mu     sync.Mutex
	byRole map[string]*AccessEntry
	// requested contains the body of each request to create an entry, in order.
	requested []AccessEntry
}

// Snapshot returns every request to create an entry, and the roles that have an entry now.
func (a *accessEntries) Snapshot() (requested []AccessEntry, live []string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.requested), slices.Sorted(maps.Keys(a.byRole))
}

func (a *accessEntries) addRoutes(mux *http.ServeMux) {
	addEKSRoutes(mux, &a.mu, "accessEntry", map[string]func(*http.Request) (*AccessEntry, int){
		"POST /clusters/{cluster}/access-entries":          a.create,
		"GET /clusters/{cluster}/access-entries/{role}":    describeHandler(a.byRole, "role"),
		"DELETE /clusters/{cluster}/access-entries/{role}": deleteHandler(a.byRole, "role"),
		"POST /tags/{arn}": a.tag,
	})
}

func (a *accessEntries) create(r *http.Request) (*AccessEntry, int) {
	var entry AccessEntry
	if json.NewDecoder(r.Body).Decode(&entry) != nil {
		return nil, http.StatusBadRequest
	}
	if a.byRole[entry.PrincipalARN] != nil {
		return nil, http.StatusConflict
	}
	entry.ClusterName = r.PathValue("cluster")
	a.requested = append(a.requested, entry)
	entry.ARN = "arn:aws:eks:us-west-2:" + Account + ":access-entry/" + entry.ClusterName + "/" +
		strconv.Itoa(len(a.requested))
	entry.Groups = []string{"system:nodes"} // as EKS does for a node's entry
	entry.Tags = maps.Clone(entry.Tags)
	a.byRole[entry.PrincipalARN] = &entry
	return &entry, http.StatusOK
}

func (a *accessEntries) tag(r *http.Request) (*AccessEntry, int) {
	for _, entry := range a.byRole {
		// Decoding merges the request's tags into the entry's.
		if entry.ARN == r.PathValue("arn") && json.NewDecoder(r.Body).Decode(entry) == nil {
			return nil, http.StatusOK
		}
	}
	return nil, http.StatusNotFound
}
