// Command notices writes the licence notices for one release archive: those of Go, and of every module that is linked
// into genhcl for that platform. make dist runs it from the module's root, through .goreleaser.yaml.
//
//	go run ./internal/notices GOOS GOARCH FILE
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const introduction = `genhcl contains Go's runtime and standard library, and the Go modules below, all unmodified.
These are their licences and notices. genhcl's own licence is in the file LICENSE.
To get the source of a module, run: go mod download -json MODULE@VERSION
`

var (
	licenceName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying)\b`)
	noticeName  = regexp.MustCompile(`(?i)^(notice|patents|copyright)\b`)
)

// component is Go or a module.
type component struct {
	Path, Version, Dir string
	// packages has the folders of the linked packages. Code that a module copied from elsewhere has its own licence in
	// such a folder, or in one above it.
	packages []string
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 4 {
		log.Fatal("usage: notices GOOS GOARCH FILE")
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func run(system, architecture, path string) error {
	components, err := linked(system, architecture)
	if err != nil {
		return err
	}
	text := bytes.NewBufferString(introduction)
	for _, c := range components {
		if err := c.writeTo(text); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o644)
}

// linked returns Go, and then the modules that genhcl links on a platform, sorted by path.
func linked(system, architecture string) ([]*component, error) {
	goCommand := func(args ...string) ([]byte, error) {
		cmd := exec.Command("go", args...)
		cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+system, "GOARCH="+architecture, "CGO_ENABLED=0"), os.Stderr
		return cmd.Output()
	}
	settings, errSettings := goCommand("env", "GOVERSION", "GOROOT")
	listed, errListed := goCommand("list", "-deps", "-json=Dir,Module", "./cmd/genhcl")
	if err := errors.Join(errSettings, errListed); err != nil {
		return nil, err
	}
	version, root, _ := strings.Cut(strings.TrimSpace(string(settings)), "\n")
	if filepath.Base(root) == "libexec" { // Homebrew moves the licence out of GOROOT
		root = filepath.Dir(root)
	}
	components := map[string]*component{"": {Path: "Go", Version: version, Dir: root}}
	for packages := json.NewDecoder(bytes.NewReader(listed)); packages.More(); {
		var pkg struct {
			Dir    string
			Module *struct {
				component
				Main bool
			}
		}
		if err := packages.Decode(&pkg); err != nil {
			return nil, err
		}
		if module := pkg.Module; module != nil && !module.Main {
			if components[module.Path] == nil {
				components[module.Path] = &module.component
			}
			components[module.Path].packages = append(components[module.Path].packages, pkg.Dir)
		}
	}
	var sorted []*component
	for _, path := range slices.Sorted(maps.Keys(components)) {
		sorted = append(sorted, components[path])
	}
	return sorted, nil
}

// writeTo writes a heading, and then each licence and notice file. It fails if the top folder has no licence.
func (c *component) writeTo(out *bytes.Buffer) error {
	folders := map[string]bool{c.Dir: true}
	for _, folder := range c.packages {
		for ; len(folder) > len(c.Dir); folder = filepath.Dir(folder) {
			folders[folder] = true
		}
	}
	fmt.Fprintf(out, "\n======== %s %s ========\n", c.Path, c.Version)
	licensed := false
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			name, isLicence := entry.Name(), licenceName.MatchString(entry.Name())
			if entry.IsDir() || filepath.Ext(name) == ".go" || (!isLicence && !noticeName.MatchString(name)) {
				continue
			}
			path := filepath.Join(folder, name)
			content, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			fmt.Fprintf(out, "\n-------- %s --------\n\n%s\n", filepath.ToSlash(path[len(c.Dir)+1:]), content)
			licensed = licensed || (isLicence && folder == c.Dir)
		}
	}
	if !licensed {
		return fmt.Errorf("%s %s has no licence file in %s, so a release cannot include it", c.Path, c.Version, c.Dir)
	}
	return nil
}
