package outdir

import (
	"os"
	"path/filepath"
	"strings"
)

// Folder is a folder that contains generated Terraform. Cluster comes from the [Header] of that Terraform.
type Folder struct{ Dir, Cluster string }

// Abandoned returns the folders that contain generated Terraform but that the config does not write to. It looks at
// top, the output folder, and at the folders directly under top. It skips what it cannot read.
//
// fleet lists the names of the folders that the config writes under top. For a config of one cluster, fleet is empty.
// In that case the config writes to top itself, and a generated module under top is not reported, because Terraform in
// top may call it.
func Abandoned(top string, fleet []string) (found []Folder) {
	byLowerCase := make(map[string]string, len(fleet))
	for _, name := range fleet {
		byLowerCase[strings.ToLower(name)] = name
	}
	var unused []string
	if len(fleet) > 0 {
		unused = append(unused, top)
	}
	entries, _ := os.ReadDir(top)
	for _, entry := range entries {
		path := filepath.Join(top, entry.Name())
		name, listed := byLowerCase[strings.ToLower(entry.Name())]
		if inUse := listed && (name == entry.Name() || sameFile(path, filepath.Join(top, name))); !inUse {
			unused = append(unused, path)
		}
	}
	for _, dir := range unused {
		if cluster, ok := findGenerated(dir, len(fleet) > 0); ok {
			found = append(found, Folder{dir, cluster})
		}
	}
	return found
}

// sameFile reports whether two paths lead to the same file, as Prod and prod do on a disk that ignores case.
func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// findGenerated reports whether dir contains Terraform from a config, and returns the cluster that its header names.
func findGenerated(dir string, includeModules bool) (cluster string, found bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !IsTerraform(entry.Name()) {
			continue
		}
		file, _ := readDiskFile(filepath.Join(dir, entry.Name()))
		header := ReadHeader(file.content)
		if file.generated && header.Stack == "" && (includeModules || header.Cluster != "") {
			return header.Cluster, true
		}
	}
	return "", false
}
