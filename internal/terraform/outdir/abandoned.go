package outdir

import (
	"os"
	"path/filepath"
	"strings"
)

// Folder holds Terraform of ours, for the subject of its [Header].
type Folder struct{ Dir, Subject string }

// Abandoned returns the folders that hold Terraform of ours but are none of a fleet's: those
// directly under top, and top itself. Without a fleet top is in use, and a module under it may
// be. What cannot be read is passed over.
func Abandoned(top string, fleet []string) (found []Folder) {
	listed := make(map[string]string, len(fleet))
	for _, folder := range fleet {
		listed[strings.ToLower(folder)] = folder
	}
	var candidates []string
	if len(fleet) > 0 {
		candidates = append(candidates, top)
	}
	entries, _ := os.ReadDir(top)
	for _, entry := range entries {
		folder, found := listed[strings.ToLower(entry.Name())]
		if path := filepath.Join(top, entry.Name()); folder != entry.Name() && (!found || !sameFile(path, filepath.Join(top, folder))) {
			candidates = append(candidates, path)
		}
	}
	for _, dir := range candidates {
		if subject, holds := holdsOurs(dir, len(fleet) > 0); holds {
			found = append(found, Folder{dir, subject})
		}
	}
	return found
}

// sameFile is true of two spellings on a disk that ignores case.
func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

func holdsOurs(dir string, orModule bool) (subject string, holds bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if IsTerraform(entry.Name()) {
			file, _ := examine(filepath.Join(dir, entry.Name()))
			if subject = HeaderOf(file.content).Subject; file.ours && (orModule || subject != "") {
				return subject, true
			}
		}
	}
	return "", false
}
