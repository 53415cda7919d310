package check

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

var (
	repositoryURL = Matching(`^(oci|https?)://[^\s/@$]+(/[^\s$]*)?$`,
		"is not a repository such as oci://registry.example.com/karpenter")

	chartRepository = repositoryURL.With(func(url string) error {
		_, rest, _ := strings.Cut(url, "://")
		if host, _, _ := strings.Cut(rest, "/"); strings.Contains(host, "@") {
			return errors.New("contains credentials, and genhcl writes no secret to a file; " +
				"sign in with helm registry login")
		}
		return repositoryURL.Validate(url)
	})
	imageRepository = Matching(`^[A-Za-z0-9][A-Za-z0-9._-]*(:\d+/[a-z0-9._-]+)?(/[a-z0-9._-]+)*$`,
		"is not an image's repository such as registry.example.com/karpenter/controller; "+
			"put a tag in image.tag, and a digest in image.digest")
	imageTag    = Matching(`^\w[\w.-]{0,127}$`, "is not an image's tag, such as 1.14.1")
	imageDigest = Matching(`^sha256:[0-9a-f]{64}$`, "is not a digest: write sha256: and 64 hex digits")
)

var terraformAddress = Matching(`^(module|(data\.)?[a-z0-9]+_\w+)\.[A-Za-z_][\w-]*$`,
	"is not the address of a whole module or resource, such as module.eks or aws_eks_node_group.system")

// ForHelm returns an error for each value in data that Terraform cannot write or Helm cannot read. Terraform encodes
// the values that it supplies as JSON, and Helm parses them as YAML. YAML rejects or changes a few characters that JSON
// does not escape.
func ForHelm(data tf.Object) error {
	unsafe := func(r rune) bool { return (r >= 0x7F && r <= 0x9F) || r == 0xFEFF || r == 0xFFFE || r == 0xFFFF }
	var problems Problems
	for path, value := range values.Walk(data) {
		leaf, _ := value.(tf.String)
		problems.At(path, leaf.Err())
		text := strings.Join(path[max(0, len(path)-1):], "") + leaf.String()
		if at := strings.IndexFunc(text, unsafe); at >= 0 {
			found, _ := utf8.DecodeRuneInString(text[at:])
			problems.At(path, fmt.Errorf("contains the invisible character %U, which Helm cannot read; remove it", found))
		}
	}
	if len(problems) == 0 {
		return tf.Call("jsonencode", data).Err()
	}
	return problems.Err()
}
