package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// repository is a git repository on disk, bare or with a work tree.
type repository struct {
	dir string
	env []string // extra environment variables for git
}

// open returns the provider's checkout if the user set one. Otherwise it clones the provider into cloneDir, with no
// history and no file contents: git downloads a file when it is first read.
func (p provider) open(cloneDir string) (repository, error) {
	if p.checkout != "" {
		// If the checkout is a partial clone, git must not download files into it.
		repo := repository{dir: p.checkout, env: []string{"GIT_NO_LAZY_FETCH=1"}}
		return repo, p.checkRevisions(repo)
	}
	fmt.Fprintln(os.Stderr, "Cloning", p.url)
	if err := os.Mkdir(cloneDir, 0o755); err != nil {
		return repository{}, err
	}
	repo := repository{dir: cloneDir}
	for _, args := range [][]string{
		{"init", "--bare"},
		{"remote", "add", "origin", p.url},
		append([]string{"fetch", "--depth=1", "--filter=blob:none", "--no-tags", "origin"}, fetchArgs(p.revisions)...),
	} {
		if _, err := repo.git(args...); err != nil {
			return repo, fmt.Errorf("cannot clone %s: %w\nIf you have a clone, run: make reference %s_CHECKOUT=FOLDER",
				p.url, err, strings.ToUpper(p.name))
		}
	}
	return repo, nil
}

// checkRevisions returns an error that names every tag and commit that the repository lacks.
func (p provider) checkRevisions(repo repository) error {
	if _, err := repo.git("rev-parse", "--git-dir"); err != nil {
		return fmt.Errorf("%s must be a clone of %s: %w", repo.dir, p.url, err)
	}
	missing := slices.DeleteFunc(slices.Clone(p.revisions), func(revision string) bool {
		_, err := repo.git("rev-parse", "--verify", revision+"^{commit}")
		return err == nil
	})
	if len(missing) > 0 {
		return fmt.Errorf("%s lacks tags or commits that the data is read from. Run: git -C %[1]q fetch %s %s",
			repo.dir, p.url, strings.Join(fetchArgs(missing), " "))
	}
	return nil
}

// fetchArgs returns the arguments of `git fetch` for revisions, which are tags such as v1.2.3 or commit hashes.
func fetchArgs(revisions []string) (args []string) {
	for _, revision := range slices.Compact(slices.Sorted(slices.Values(revisions))) {
		if strings.HasPrefix(revision, "v") {
			args = append(args, "tag")
		}
		args = append(args, revision)
	}
	return args
}

// read returns the content of the files at a revision, joined in the order of paths.
func (r repository) read(revision string, paths ...string) ([]byte, error) {
	args := []string{"show"}
	for _, path := range paths {
		args = append(args, revision+":"+path)
	}
	return r.git(args...)
}

// readFolder returns the content of all files in a folder at a revision, joined in the order of their names.
func (r repository) readFolder(revision, folder string) ([]byte, error) {
	listing, err := r.git("ls-tree", "--full-tree", "--name-only", revision, folder+"/")
	if err != nil {
		return nil, err
	}
	if len(listing) == 0 {
		return nil, fmt.Errorf("%s has no folder %s", revision, folder)
	}
	return r.read(revision, strings.Fields(string(listing))...)
}

func (r repository) git(args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("git", append([]string{"-C", r.dir}, args...)...)
	cmd.Stderr = &stderr
	// In a git hook, GIT_DIR is set, and would send every command to genhcl's own repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_DIR=") })
	cmd.Env = append(cmd.Env, r.env...)
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return output, nil
}
