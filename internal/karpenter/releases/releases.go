// Package releases has every fact that differs from one Karpenter release to the next, as rows of tables: the
// versions, permissions, events, chart keys, fields of pools and classes, and what to know before an upgrade.
//
// To add a release, start at [LastPatches] and follow docs/contributing/add-a-karpenter-release.md. When a row stops
// applying, set its Until and add a new row. Never change what an older release gets. The package has no logic and
// imports no other package of genhcl, so that any package can read the tables, even the package release.
//
// Versions are those of Karpenter for AWS, which has the same numbers as Karpenter's core. The tables about pools
// describe the core, and so apply in every cloud.
package releases

// Span is a range of releases with both ends included. An empty Since or Until means no limit, so Span{} is every
// release. It has the fields of release.Span, and release.Version.In accepts it.
type Span = struct{ Since, Until string }

// LastPatches has one version for each supported minor of Karpenter for AWS, oldest first: the minor's newest patch
// that genhcl has been checked against.
var LastPatches = []string{
	"0.25.0", "0.26.1", "0.27.8", "0.28.1", "0.29.2", "0.30.0", "0.31.5", "0.32.10", "0.33.12", "0.34.13", "0.35.12",
	"0.36.9", "0.37.8", "1.0.14", "1.1.10", "1.2.8", "1.3.8", "1.4.4", "1.5.8", "1.6.8", "1.7.6", "1.8.8", "1.9.2",
	"1.10.2", "1.11.3", "1.12.2", "1.13.1", "1.14.1", "1.15.3",
}

// The oldest and newest supported releases of Karpenter for Azure and for Alibaba Cloud, which have version numbers
// of their own, and the release of Karpenter's core that each is built on.
const (
	AzureOldest = "1.14.0"
	AzureNewest = "1.14.2"
	AzureCore   = "1.14.0"

	AlibabaOldest = "0.2.3"
	AlibabaNewest = "0.2.4"
	AlibabaCore   = "1.8.0"
)

// The releases for which genhcl writes pools and classes in the API v1beta1 or later, and in the API v1.
var (
	BetaOrLater = Span{Since: "0.32"}
	V1          = Span{Since: "1.0"}
)

// Field is a field of a pool or a class, or one value of a field, that only some releases have.
type Field struct {
	// Path is the field's keys joined by dots, with * for each item of a list.
	Path string
	// Value is empty if the row is about the whole field.
	Value    string
	Releases Span
}
