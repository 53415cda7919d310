//go:build dist

package dist

import (
	"archive/zip"
	"crypto/sha256"
	"debug/buildinfo"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
)

func TestInstalling(t *testing.T) {
	o := newOrigin(t)
	t.Run("from an archive", o.fromArchives)
	t.Run("with go get", o.withGoGet)
	t.Run("with go install", o.withGoInstall)
}

func (o origin) fromArchives(t *testing.T) {
	testkit.Tool(t, "goreleaser")
	// Some machines turn off -buildvcs, and make dist must still record the version.
	run(t, o.dir, append(slices.Clip(o.env), "GOFLAGS=-modcacherw -buildvcs=false"), "make", "dist", "CONDA=")
	dist := filepath.Join(o.dir, "dist")
	var sums []string
	for _, target := range []string{"darwin_amd64", "darwin_arm64", "linux_amd64", "linux_arm64", "windows_amd64"} {
		system, architecture, _ := strings.Cut(target, "_")
		name, unpacked := "genhcl_"+tag[1:]+"_"+target, t.TempDir()
		binary := filepath.Join(unpacked, "genhcl")
		if system == "windows" {
			name, binary = name+".zip", binary+".exe"
			archive, err := zip.OpenReader(filepath.Join(dist, name))
			require.NoError(t, err)
			require.NoError(t, errors.Join(os.CopyFS(unpacked, archive), archive.Close()))
		} else {
			name += ".tar.gz"
			run(t, unpacked, nil, "tar", "-xzf", filepath.Join(dist, name))
		}
		sums = append(sums, fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(read(t, dist, name))), name))
		for _, file := range []string{"LICENSE", "README.md", "docs/how-to/troubleshoot.md"} {
			assert.Equal(t, read(t, o.dir, file), read(t, unpacked, file), target)
		}

		// A binary for another platform cannot run here, so read the build info that genhcl version prints.
		info, err := buildinfo.ReadFile(binary)
		require.NoError(t, err)
		assert.Equal(t, tag, info.Main.Version, target)
		assert.Subset(t, info.Settings, []debug.BuildSetting{
			{Key: "GOOS", Value: system},
			{Key: "GOARCH", Value: architecture},
			{Key: "CGO_ENABLED", Value: "0"},
		})
		o.requireNotices(t, read(t, unpacked, "THIRD_PARTY_NOTICES.txt"), info)
		if system == "linux" {
			file, err := elf.Open(binary)
			require.NoError(t, err)
			assert.Nil(t, file.Section(".interp"), "%s needs a loader", target)
			require.NoError(t, file.Close())
		}
		if system == runtime.GOOS && architecture == runtime.GOARCH {
			o.requireWorks(t, binary, tag)
		}
	}
	assert.ElementsMatch(t, sums, slices.Collect(strings.Lines(read(t, dist, "checksums.txt"))))
	if runtime.GOOS+"/"+runtime.GOARCH == "linux/amd64" { // the platform in the manual's example
		script := testkit.ReadPage(t, "docs/how-to/install-genhcl.md").Code("sh")[1]
		require.Contains(t, script, "tar -xzf")
		assert.Contains(t, run(t, dist, nil, "sh", "-ec", script), "genhcl "+tag+"\n")
	}
}

func (o origin) withGoInstall(t *testing.T) {
	bin := t.TempDir()
	env, binary := append(slices.Clip(o.env), "GOBIN="+bin), filepath.Join(bin, "genhcl")
	run(t, t.TempDir(), env, "go", "install", module+"/cmd/genhcl@"+tag)
	o.requireWorks(t, binary, tag)
	run(t, o.dir, env, "go", "install", "./cmd/genhcl")
	o.requireWorks(t, binary, tag)

	// A commit after the tag must not report the release's version.
	run(t, o.dir, env, "git", "commit", "--allow-empty", "-m", "later")
	commit := strings.Fields(run(t, o.dir, append(env, "TZ=UTC"), "git", "show", "--no-patch", "--format=%cd %H",
		"--date=format-local:%Y%m%d%H%M%S"))
	run(t, t.TempDir(), env, "go", "install", module+"/cmd/genhcl@main")
	o.requireWorks(t, binary, "v0.99.1-0."+commit[0]+"-"+commit[1][:12])
}

// withGoGet builds the manual's first program.
func (o origin) withGoGet(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "main.go"), testkit.ReadPage(t, "docs/how-to/use-the-go-library.md").Code("go")[0])
	run(t, dir, o.env, "go", "mod", "init", "example.com/platform")
	run(t, dir, o.env, "go", "get", module+"@"+tag)
	run(t, dir, o.env, "go", "build")
	binary := filepath.Join(dir, "platform")
	write(t, filepath.Join(dir, "genhcl.yaml"), read(t, o.dir, "genhcl.yaml"))
	run(t, dir, []string{}, binary)
	assert.Contains(t, testkit.ParseResources(t, []byte(read(t, dir, "terraform/karpenter.tf.json"))),
		"aws_iam_role.karpenter_controller")

	info, err := buildinfo.ReadFile(binary)
	require.NoError(t, err)
	linked := map[string]string{}
	for _, dependency := range info.Deps {
		linked[dependency.Path] = dependency.Version
		assert.NotRegexp(t, `^github.com/aws/|k8s.io/|cobra`, dependency.Path)
	}
	assert.Equal(t, tag, linked[module])
}
