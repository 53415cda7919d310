package releases

// BottlerocketKeys maps each key of Bottlerocket's settings.kubernetes that older releases drop from the user data to
// the releases that keep it.
var BottlerocketKeys = map[string]Span{
	"cloud-provider":                          {Since: "0.29"},
	"cpu-cfs-quota-enforced":                  {Since: "0.29.1"},
	"shutdown-grace-period":                   {Since: "0.31"},
	"shutdown-grace-period-for-critical-pods": {Since: "0.31"},
	"credential-providers":                    {Since: "0.34"},
	"cluster-domain":                          {Since: "0.37"},
	"seccomp-default":                         {Since: "0.37"},
	"topology-manager-policy":                 {Since: "0.37"},
	"pod-pids-limit":                          {Since: "1.0"},
	"device-ownership-from-security-context":  {Since: "1.2.2"},
	"eviction-max-pod-grace-period":           {Since: "1.5"},
	"eviction-soft":                           {Since: "1.5"},
	"eviction-soft-grace-period":              {Since: "1.5"},
	"single-process-oom-kill":                 {Since: "1.5"},
	"container-log-max-workers":               {Since: "1.6"},
	"container-log-monitor-interval":          {Since: "1.6"},
	"cpu-manager-policy-options":              {Since: "1.9"},
	"hostname-override-source":                {Since: "1.9"},
	"ids-per-pod":                             {Since: "1.9"},
	"log-level":                               {Since: "1.9"},
	"memory-manager-policy":                   {Since: "1.10"},
	"topology-manager-policy-options":         {Since: "1.13"},
	"memory-manager-reserved-memory":          {Since: "1.15"},
}

// What Karpenter does with Bottlerocket's user data.
var (
	// BottlerocketNumericGC is the releases that decode the two thresholds of image collection as numbers, not as text.
	BottlerocketNumericGC = Span{Until: "0.27.0"}
	// BottlerocketMergesLabels is the releases that add the pool's labels to node-labels, and do not replace the table.
	BottlerocketMergesLabels = Span{Since: "0.28"}
	// BottlerocketCommands is the releases that decode settings.bootstrap-commands and write the table again.
	BottlerocketCommands = Span{Since: "1.1"}
)

// What Karpenter does with the user data of other families, or of every family.
var (
	// BareScript is the releases that accept an AL2 script which is not inside a MIME part.
	BareScript = Span{Since: "0.26"}
	// RemovesCR is the releases that remove every carriage return from the user data of Amazon Linux.
	RemovesCR = Span{Since: "0.26"}
	// MIMEVersionFirst is the releases that recognize MIME multipart only if its first header is MIME-Version.
	MIMEVersionFirst = Span{Since: "0.26", Until: "0.30"}
	// DefaultClusterDNS is the releases that give each node the address of kube-dns if kubelet.clusterDNS is unset.
	DefaultClusterDNS = Span{Since: "0.27.1"}
	// OwnNodeConfigLast is the releases that put their own NodeConfig after the user's, so that its values win.
	OwnNodeConfigLast = Span{Since: "1.0"}
	// UnregisteredTaint is the releases that expect a new node to have the taint karpenter.sh/unregistered.
	UnregisteredTaint = Span{Since: "1.0"}
	// UnregisteredTaintRequired lists the releases that never register a node which lacks that taint.
	UnregisteredTaintRequired = []Span{
		{Since: "1.0.0", Until: "1.0.8"}, {Since: "1.1.0", Until: "1.1.3"}, {Since: "1.2.0", Until: "1.2.1"},
	}
)
