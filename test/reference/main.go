// Command reference extracts the data that genhcl's tests compare its output with: the IAM permissions, CRDs and
// chart values of each Karpenter release, and EC2's instance types. It reads the git repositories of the Karpenter
// providers, and writes the folder .reference. Run it with `make reference`.
//
// The data is used to test genhcl's own code for policies and templates, so this command must not import that code.
// Start reading at extractAWS in extract.go.
package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

// files maps a path in the reference folder to the file's content, before compression.
type files map[string][]byte

func main() {
	providers := []provider{awsProvider(), azureProvider(), alibabaProvider()}
	for i, p := range providers {
		flag.StringVar(&providers[i].checkout, p.name, "", "a `folder` with a clone of "+p.url+" (default: clone it)")
	}
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(providers, ".reference"); err != nil {
		fmt.Fprintln(os.Stderr, "reference:", err)
		os.Exit(1)
	}
}

// run replaces the folder out with the providers' data. It builds the data in a temporary folder beside out and
// renames that folder last, so the tests never find incomplete data.
func run(providers []provider, out string) error {
	work, err := os.MkdirTemp(filepath.Dir(out), filepath.Base(out)+"-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()

	result := filepath.Join(work, "result")
	for _, p := range providers {
		repo, err := p.open(filepath.Join(work, p.name))
		if err != nil {
			return err
		}
		extracted, err := p.extract(repo)
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		for path, content := range extracted {
			if err := write(filepath.Join(result, path), content); err != nil {
				return err
			}
		}
	}
	if err := os.RemoveAll(out); err != nil {
		return err
	}
	return os.Rename(result, out)
}

// write creates a file and its folder. It compresses the content if the name ends in .gz.
func write(path string, content []byte) error {
	if filepath.Ext(path) == ".gz" {
		var compressed bytes.Buffer
		writer := gzip.NewWriter(&compressed)
		_, err := writer.Write(content)
		if err := errors.Join(err, writer.Close()); err != nil {
			return err
		}
		content = compressed.Bytes()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}
