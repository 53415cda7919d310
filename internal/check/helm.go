package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/tf"
)

var (
	repositoryURL = Matching(`^(oci|https?)://[^\s/@$]+(/[^\s$]*)?$`, "is not a repository such as oci://registry.example.com/karpenter")

	chartRepository = Form{Pattern: repositoryURL.Pattern, Validate: func(url string) error {
		_, rest, _ := strings.Cut(url, "://")
		if host, _, _ := strings.Cut(rest, "/"); strings.Contains(host, "@") {
			return errors.New("holds credentials, and genhcl writes no secret to a file; sign in with helm registry login")
		}
		return repositoryURL.Validate(url)
	}}
	imageRepository = Matching(`^[A-Za-z0-9][A-Za-z0-9._-]*(:\d+/[a-z0-9._-]+)?(/[a-z0-9._-]+)*$`,
		"is not an image's repository such as registry.example.com/karpenter/controller; a tag and a digest have keys of their own")
	imageTag    = Matching(`^\w[\w.-]{0,127}$`, "is not an image's tag")
	imageDigest = Matching(`^sha256:[0-9a-f]{64}$`, "is not sha256: and 64 hex digits")
)

var terraformAddress = Matching(`^(module|(data\.)?[a-z0-9]+_\w+)\.[A-Za-z_][\w-]*$`,
	"is not the address of a whole module or resource, such as module.eks or aws_eks_node_group.system")

func timeout(text string) error {
	if duration, err := time.ParseDuration(text); err != nil || duration < time.Second || duration > 7*24*time.Hour {
		return fmt.Errorf("%q is not a duration from 1s to 168h, such as 30m", text)
	}
	return nil
}

// ForHelm reports what in a value Terraform cannot write, or Helm cannot carry. Values travel as
// JSON and are read as YAML, which refuses or rewrites a few characters that JSON leaves unescaped.
func ForHelm(data tf.Object) error {
	unsafe := func(r rune) bool { return (r >= 0x7F && r <= 0x9F) || r == 0xFEFF || r == 0xFFFE || r == 0xFFFF }
	var problems Problems
	for path, value := range values.Walk(data) {
		s, _ := value.(tf.String)
		problems.At(path, s.Err())
		text := []rune(strings.Join(path[max(0, len(path)-1):], "") + s.String())
		if at := slices.IndexFunc(text, unsafe); at >= 0 {
			problems.At(path, fmt.Errorf("holds the invisible character %U, which Helm cannot carry; remove it", text[at]))
		}
	}
	if len(problems) == 0 {
		return tf.Call("jsonencode", data).Err()
	}
	return problems.Err()
}
