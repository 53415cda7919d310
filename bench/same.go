//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// requireSameResources runs genhcl and the cdktf program once, and returns an error unless they make the same
// resources. It returns the size of genhcl's file in bytes.
func requireSameResources(work string, genhcl, cdktf *benchmark) (size int, err error) {
	var made [2][]string
	for i, run := range []struct {
		*benchmark
		file string
	}{{cdktf, "stacks/only/cdk.tf.json"}, {genhcl, "karpenter.tf.json"}} {
		dir, err := run.run(work)
		if err != nil {
			return 0, err
		}
		run.times = nil // this run only warms the caches
		content, err := os.ReadFile(filepath.Join(dir, run.file))
		if err != nil {
			return 0, err
		}
		if made[i], err = resourcesIn(content); err != nil {
			return 0, err
		}
		size = len(content)
	}
	if len(made[0]) == 0 || !slices.Equal(made[0], made[1]) {
		differs := slices.DeleteFunc(slices.Concat(made[0], made[1]), func(r string) bool {
			return slices.Contains(made[0], r) && slices.Contains(made[1], r)
		})
		return 0, fmt.Errorf("the cdktf program makes %d resources and genhcl makes %d; update bench/cdktf, because "+
			"these differ:\n%s", len(made[0]), len(made[1]), differs)
	}
	return size, nil
}

var labelInReference = regexp.MustCompile(`(aws_\w+)\.\w+`)

// resourcesIn returns each resource of a .tf.json file as one line of text. It leaves out what is allowed to differ:
// labels, comments, lifecycle blocks, the order of keys, and the brackets around a single block.
func resourcesIn(content []byte) ([]string, error) {
	var file struct {
		Resource map[string]map[string]map[string]any
	}
	if err := json.Unmarshal(content, &file); err != nil {
		return nil, err
	}
	var resources []string
	for kind, labelled := range file.Resource {
		for _, attributes := range labelled {
			if comment, _ := attributes["//"].(string); strings.HasPrefix(comment, "Guard:") {
				continue // the cdktf program makes no guards
			}
			delete(attributes, "//")
			delete(attributes, "lifecycle")
			for name, value := range attributes {
				var document any
				if text, ok := value.(string); ok && json.Unmarshal([]byte(text), &document) == nil {
					attributes[name] = document
				} else if items, ok := value.([]any); ok && len(items) == 1 {
					attributes[name] = items[0]
				}
			}
			resources = append(resources, kind+" "+labelInReference.ReplaceAllString(fmt.Sprintln(attributes), "$1"))
		}
	}
	slices.Sort(resources)
	return resources, nil
}
