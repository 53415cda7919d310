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
	if extension == ".tf" {
		blocks = s.withNames(blocks)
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

// File is one file of a module.
type File struct {
	// Name is the file's path relative to the module's folder, with forward slashes.
	Name    string
	Content []byte
}

// AddFile adds a file that resources read from the module's folder. The file's format must allow comments that start
// with #. Adding the same name again does nothing.
func (s *Stack) AddFile(file File) {
	s.change(func(c *contents) {
		if !slices.ContainsFunc(c.files, func(other File) bool { return other.Name == file.Name }) {
			c.files = append(c.files, file)
		}
	})
}

// Files returns the files from [Stack.AddFile], such as a Helm chart, which must be written next to the stack's
// Terraform. Each file starts with [Stack.Comment].
func (s *Stack) Files() []File {
	files := slices.Clone(s.snapshot().files)
	for i, file := range files {
		files[i].Content = slices.Concat(appendComment(make([]byte, 0, 256), s.Comment), file.Content)
	}
	return files
}
