package helm

import (
	"path"
	"strings"

	"github.com/genhcl/genhcl/internal/check"
	"github.com/genhcl/genhcl/internal/karpenter/releases"
	"github.com/genhcl/genhcl/internal/terraform/values"
	"github.com/genhcl/genhcl/internal/warning"
	"github.com/genhcl/genhcl/release"
	"github.com/genhcl/genhcl/tf"
)

var imageDigest = check.Matching(`^sha(256:[0-9a-f]{64}|384:[0-9a-f]{96}|512:[0-9a-f]{128})$`,
	"is not a digest, so the image cannot be pulled; write sha256: and 64 hex digits")

// checkImageName reports a repository or a digest from which the chart makes an invalid image name.
func (r *review) checkImageName() {
	const repositoryKey, digestKey = "controller.image.repository", "controller.image.digest"
	// A repository may end with @sha256, for a tag that is the rest of the digest.
	repository := values.Text(r.given(repositoryKey))
	if strings.Contains(path.Base(repository), ":") && !strings.HasSuffix(repository, "@sha256") {
		r.problems.Addf(repositoryKey, "has a tag or a digest, and the chart adds another, so the image cannot be "+
			"pulled; write the repository alone, and set install.image.tag or install.image.digest")
	}
	if digest := r.given(digestKey); !isEmpty(digest) && !r.Minimal {
		r.problems.Nest(digestKey, imageDigest.Validate(rendered(digest)))
	}
}

// checkImage checks that the image's tag takes effect, and suits the pinned release.
func (r *review) checkImage() {
	const key = "controller.image.tag"
	tag := r.given(key)
	if isEmpty(tag) || !r.Release.In(releases.ImageInParts) {
		return
	}
	text := strings.TrimPrefix(rendered(tag), "v")
	version, err := release.Parse(text)
	switch _, isText := tag.(tf.String); {
	case r.Minimal:
	case !isText:
		r.problems.Addf(key, "must be text, or the chart makes an invalid image name from it; put it in quotes")
	case r.effective("controller.image.digest") == nil && text != r.Release.String():
		r.warnings.Warnf(warning.OtherImage, key, "has no effect, because the chart's own digest decides the image; "+
			"set install.image.tag instead")
	case err == nil && version.Exact() && r.Release.Known() && version.Minor() != r.Release.Minor():
		r.warnings.Warnf(warning.OtherImage, key,
			"is %s, but the chart, the CRDs and the permissions are those of %s; "+
				"remove the tag and the digest, or change karpenter.version", text, r.Release)
	}
}
