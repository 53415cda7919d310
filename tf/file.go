package tf

import "slices"

// File is one file of a module.
type File struct {
	// Name is its path from the module's folder, with forward slashes.
	Name    string
	Content []byte
}

// AddFile adds a file that resources read from the module's folder. It must be of a
// kind in which # starts a comment. Adding a name again does nothing.
func (s *Stack) AddFile(file File) {
	s.change(func(c *contents) {
		if !slices.ContainsFunc(c.files, func(other File) bool { return other.Name == file.Name }) {
			c.files = append(c.files, file)
		}
	})
}

// Files returns what must be written beside the stack's Terraform, such as a Helm
// chart. Each opens with [Stack.Comment].
func (s *Stack) Files() []File {
	files := slices.Clone(s.snapshot().files)
	for i, file := range files {
		var w hclWriter
		w.comment(s.Comment)
		files[i].Content = slices.Concat(w.out, file.Content)
	}
	return files
}
