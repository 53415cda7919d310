package tf

import "slices"

// ModuleHCL returns the stack as a reusable module is by custom laid out: main.tf,
// variables.tf, outputs.tf, versions.tf and a README.md that describes them. Then come
// the stack's [Stack.Files].
func (s *Stack) ModuleHCL() ([]File, error) { return s.module(".tf", appendHCL) }

// ModuleJSON is [Stack.ModuleHCL] with .tf.json files.
func (s *Stack) ModuleJSON() ([]File, error) { return s.module(".tf.json", appendJSON) }

// homes names the file of each kind of block that is not in main.
var homes = map[string]string{"variable": "variables", "output": "outputs", "terraform": "versions"}

func (s *Stack) module(extension string, appendFile syntax) ([]File, error) {
	now := s.snapshot()
	blocks, err := s.blocks(now)
	if err != nil {
		return nil, err
	}
	byFile := map[string][]block{}
	for _, b := range blocks {
		home, ok := homes[b.kind]
		if !ok {
			home = "main"
		}
		byFile[home] = append(byFile[home], b)
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	var files []File
	for _, name := range []string{"main", "variables", "outputs", "versions"} {
		*buffer = appendFile((*buffer)[:0], s.Comment, byFile[name])
		files = append(files, File{name + extension, slices.Clone(*buffer)})
	}
	return slices.Concat(files, []File{{"README.md", s.readme(now, byFile["main"])}}, s.Files()), nil
}
