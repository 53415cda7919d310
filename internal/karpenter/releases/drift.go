package releases

// These tables say which changes make Karpenter replace a node. They are taken from the struct tags and the Hash
// methods of upstream's API types, and from its drift controllers. Every path is a path in the API v1, also for a
// release with an older API, and * stands for each item of a list or each key of a map.

// DriftRules says how Karpenter decides that a node no longer matches one kind of object.
type DriftRules struct {
	// Fields has a row for each field. The first row that matches a field, or a parent of the field, decides.
	Fields []DriftField
	// Defaults lists the values that give the same hash as an absent field. A default applies only if its parent
	// exists.
	Defaults []DriftDefault
	// HashVersions maps each version of the hash to its releases. When the version changes, the new controller gives
	// every node the hash of the object as it is at that moment.
	HashVersions map[string][]Span
	// Upgrades lists the changes of release that can replace nodes even if no object changes.
	Upgrades []DriftUpgrade
}

// DriftField gives the rule for some fields. Paths is separated by white space.
type DriftField struct {
	Rule     DriftRule
	Releases Span
	Paths    string
}

// DriftRule is what Karpenter does with running nodes when a field changes.
type DriftRule int

const (
	// UnknownField is the rule of a field that has no row.
	UnknownField DriftRule = iota
	// Harmless fields say nothing about a node.
	Harmless
	// NewNodesOnly fields are read at launch, and never compared with a running node.
	NewNodesOnly

	// Hashed fields replace every node. The order of a list does not count. An empty list or map differs from none.
	Hashed
	// HashedAsJSON is like Hashed, but the order of a list counts.
	HashedAsJSON
	// HashedDuration is like Hashed, but the value is parsed first, so 60m equals 1h.
	HashedDuration
	// HashedTime is the same for a time, whose zone does not count.
	HashedTime
	// HashedSize is the same for a volume's size, so 1024Gi equals 1Ti.
	HashedSize
	// HashedNotation is for a quantity whose number the hash misses. Only its notation counts: binary, as in 20Gi,
	// decimal, as in 20G, or with an exponent.
	HashedNotation

	// NodeMustFit is for requirements, which a node's labels must satisfy.
	NodeMustFit
	// NodeHasAMI selects AMIs. A node must run the newest that suits its instance type.
	NodeHasAMI
	// NodeInSubnet selects subnets, of which a node must be in one.
	NodeInSubnet
	// NodeInReservation selects capacity reservations. A node that is in a reservation must be in one of these.
	NodeInReservation
	// NodeHasAllGroups selects security groups, of which a node must have all, and no other.
	NodeHasAllGroups

	// Expiry removes old nodes. Like the next two, it is not drift, and so also works while drift is off.
	Expiry
	// Consolidation removes nodes that are empty or cost too much.
	Consolidation
	// Replicas removes the nodes beyond a number.
	Replicas
)

// DriftDefault is a default of the API server's, or a zero value that the hash skips.
type DriftDefault struct {
	Path string
	// Value is a string, an int or a bool, or nil for an empty object.
	Value any
}

// DriftUpgrade says why a move from a release in From to a release in To may replace nodes.
type DriftUpgrade struct {
	From, To Span
	// When limits the row to some pools.
	When DriftCondition
	Text string
}

// DriftCondition selects the pools that a [DriftUpgrade] is about.
type DriftCondition int

const (
	// IfDriftIsOn is every pool, unless the feature gate turns drift off.
	IfDriftIsOn DriftCondition = iota
	// IfNodesExpire is the pools whose expireAfter is not Never.
	IfNodesExpire
	// IfBottlerocketRAID is the pools whose class has the family Bottlerocket and an instanceStorePolicy.
	IfBottlerocketRAID
)

var (
	// StaticDrift is the releases that keep a hash of a node's pool and class, and check its requirements.
	StaticDrift = Span{Since: "0.30"}
	// CABundleDrift is the releases whose hash of a class includes the cluster's certificate authority.
	CABundleDrift = Span{Since: "1.12"}
	// FixedRole is the releases in which the API server refuses to change a class's role.
	FixedRole = Span{Since: "0.32", Until: "1.6"}

	beforeStaticDrift = Span{Until: "0.29"}
)

// PoolDrift has the rules of Karpenter's core for a NodePool or a Provisioner.
var PoolDrift = DriftRules{
	Fields: []DriftField{
		{Harmless, Span{}, `limits weight disruption.budgets template.spec.nodeClassRef.apiVersion`},
		{Consolidation, Span{}, `disruption.consolidationPolicy disruption.consolidateAfter`},
		{Replicas, Span{Since: "1.8"}, `replicas`},
		{Expiry, Span{Until: "0.37"}, `template.spec.expireAfter`},
		// A Provisioner's hash leaves out the name of its class. The two classes are compared instead.
		{Harmless, Span{Until: "0.31"}, `template.spec.nodeClassRef`},
		{NewNodesOnly, beforeStaticDrift, `template`},
		{NodeMustFit, Span{}, `template.spec.requirements`},
		{HashedDuration, V1, `template.spec.expireAfter template.spec.terminationGracePeriod`},
		{HashedTime, Span{}, `template.spec.taints.*.timeAdded template.spec.startupTaints.*.timeAdded`},
		{Hashed, Span{}, `template.metadata template.spec.taints template.spec.startupTaints
			template.spec.nodeClassRef.name`},
		// The API server refuses to change these. They differ only between two APIs.
		{Harmless, Span{}, `template.spec.nodeClassRef`},
	},
	Defaults: []DriftDefault{
		{Path: "template.metadata"},
		{Path: "template.spec.taints.*.value", Value: ""},
		{Path: "template.spec.startupTaints.*.value", Value: ""},
		{Path: "template.spec.expireAfter", Value: "720h"},
		{Path: "disruption"},
		{Path: "disruption.consolidationPolicy", Value: "WhenEmptyOrUnderutilized"},
		{Path: "disruption.consolidateAfter", Value: "0s"},
	},
	HashVersions: map[string][]Span{"v1": firstHashVersion, "v2": {secondHashVersion}, "v3": {V1}},
}

var (
	// The first version of the hashes was added to old minors in patches, so that 0.36 can be rolled back.
	firstHashVersion = []Span{
		{Since: "0.32.9", Until: "0.32"},
		{Since: "0.33.4", Until: "0.33"},
		{Since: "0.34.5", Until: "0.34"},
		{Since: "0.35.4", Until: "0.35"},
	}
	secondHashVersion = Span{Since: "0.36", Until: "0.37"}
)
