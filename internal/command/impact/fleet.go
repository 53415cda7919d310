package impact

import (
	"slices"
	"sync"

	"github.com/genhcl/genhcl/internal/config"
)

// fleet matches the clusters of the new config with those of the old. A cluster is matched by its folder, or else by
// its cloud, region and name, so that neither a renamed folder nor a config that becomes a fleet looks like a new
// cluster.
type fleet struct {
	// unreadable says that the old config cannot be parsed, so it may have any cluster.
	unreadable bool
	indexes    map[string]int // maps each folder of the old config to its index
	lock       sync.Mutex
	// gone has the old clusters whose folders the new config lacks.
	gone []*goneCluster
}

type goneCluster struct {
	folder, identity, account string
	index                     int
	renamed                   bool
}

func identity(c *config.Cluster) string {
	if c == nil {
		return ""
	}
	return c.Info().Key + " " + c.Region.String() + " " + c.ClusterName.String()
}

// account returns a cluster's AWS account, or "".
func account(c *config.Cluster) string {
	if c != nil {
		if _, parts, onAWS := c.OnAWS(); onAWS {
			return parts.Scope.Account.String()
		}
	}
	return ""
}

func (r Request) matchClusters() *fleet {
	f := &fleet{indexes: map[string]int{}}
	if r.Old == nil {
		return f
	}
	kept := map[string]bool{"": len(r.Config.Document.Folders()) == 0}
	for _, folder := range r.Config.Document.Folders() {
		kept[folder] = true
	}
	f.unreadable = r.Old.Folders() == nil
	for i, folder := range r.Old.Folders() {
		if f.indexes[folder] = i; !kept[folder] {
			built := r.Old.Cluster(i, nil).Cluster
			f.gone = append(f.gone, &goneCluster{folder: folder, identity: identity(built), account: account(built), index: i})
		}
	}
	return f
}

func (f *fleet) isGone(folder string) bool {
	return slices.ContainsFunc(f.gone, func(g *goneCluster) bool { return g.folder == folder })
}

// oldIndex returns the index of a cluster in the old config. It may be called from several goroutines.
func (f *fleet) oldIndex(c *config.Cluster) (index int, found bool) {
	if index, found = f.indexes[c.Folder]; found || f.unreadable {
		return index, true
	}
	wanted := identity(c)
	same := slices.DeleteFunc(slices.Clone(f.gone), func(g *goneCluster) bool { return g.identity != wanted })
	if len(same) > 1 { // two accounts can have clusters of one name
		same = slices.DeleteFunc(same, func(g *goneCluster) bool { return g.account != account(c) })
	}
	if len(same) != 1 {
		return 0, false
	}
	f.lock.Lock()
	defer f.lock.Unlock()
	same[0].renamed = true
	return same[0].index, true
}

// removed returns the old clusters that no call of [fleet.oldIndex] has matched.
func (f *fleet) removed() []*goneCluster {
	return slices.DeleteFunc(slices.Clone(f.gone), func(g *goneCluster) bool { return g.renamed })
}
