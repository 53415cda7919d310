package tf

import "slices"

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
		files[i].Content = append(appendComment(nil, s.Comment), file.Content...)
	}
	return files
}
