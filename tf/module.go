package tf

import (
	"cmp"
	"slices"
)

// ModuleHCL returns the stack as the usual files of a reusable module: main.tf, variables.tf, outputs.tf, versions.tf
// and a README.md that describes the module. The files from [Stack.Files] come last.
func (s *Stack) ModuleHCL() ([]File, error) { return s.module(".tf", appendHCL) }

// ModuleJSON is like [Stack.ModuleHCL], but returns .tf.json files.
func (s *Stack) ModuleJSON() ([]File, error) { return s.module(".tf.json", appendJSON) }

// fileForKind has the file name for each kind of block that does not go in the main file.
var fileForKind = map[string]string{"variable": "variables", "output": "outputs", "terraform": "versions"}

func (s *Stack) module(extension string, appendFile fileFormat) ([]File, error) {
	snapshot := s.snapshot()
	blocks, err := s.blocks(snapshot)
	if err != nil {
		return nil, err
	}
	byFile := map[string][]block{}
	for _, b := range blocks {
		name := cmp.Or(fileForKind[b.kind], "main")
		byFile[name] = append(byFile[name], b)
	}
	var files []File
	for _, name := range []string{"main", "variables", "outputs", "versions"} {
		files = append(files, File{name + extension, appendFile(nil, s.Comment, byFile[name])})
	}
	return slices.Concat(files, []File{{"README.md", s.readme(snapshot, byFile["main"])}}, s.Files()), nil
}
