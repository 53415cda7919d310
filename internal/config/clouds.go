package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/genhcl/genhcl/internal/cloud"
)

// dialect is the keys of one cloud.
type dialect struct {
	*cloud.Cloud
	// file is that cloud's [File].
	file reflect.Type
	read func(d *decoder, root *node) decoded
}

// decoded is a [File], less its types.
type decoded struct {
	Output
	build func(cloud.Request) (*cloud.Setup, error)
}

// dialects returns every cloud, the default first.
func dialects() []dialect {
	return []dialect{newDialect(cloud.AWS), newDialect(cloud.Azure), newDialect(cloud.Alibaba)}
}

// Clouds returns every cloud, the default first.
func Clouds() (clouds []*cloud.Cloud) {
	for _, dialect := range dialects() {
		clouds = append(clouds, dialect.Cloud)
	}
	return clouds
}

func newDialect[C, P any](of cloud.Definition[C, P]) dialect {
	return dialect{Cloud: of.Cloud, file: reflect.TypeFor[File[C, P]](), read: func(d *decoder, root *node) decoded {
		var f File[C, P]
		d.decode(root, reflect.ValueOf(&f).Elem(), nil, d.start, "")
		d.readManifests(f.Manifests, reflect.ValueOf(&f.Config).Elem())
		return decoded{f.Terraform.Output, func(request cloud.Request) (*cloud.Setup, error) {
			return of.Build(f.Config, f.Terraform.Provider, request)
		}}
	}}
}

const cloudKey = "cloud"

// FindCloud returns the cloud with a key, in any of the spellings that a config may have.
func FindCloud(key string) (*cloud.Cloud, error) {
	found, err := findDialect(key)
	return found.Cloud, err
}

func findDialect(key string) (dialect, error) {
	var keys []string
	for _, dialect := range dialects() {
		if keys = append(keys, dialect.Key); dialect.Key == fold(key) {
			return dialect, nil
		}
	}
	return dialects()[0], fmt.Errorf("%q is not one of %s", strings.TrimSpace(key), strings.Join(keys, ", "))
}

// pickCloud finds a cluster's cloud in its own keys, which may be nil, or else in the shared ones.
// It returns false if that is no cloud, since every other key would then be reported too.
func (d *decoder) pickCloud(shared, own *node) bool {
	d.dialect = dialects()[0]
	for _, root := range []*node{own, shared} {
		if root == nil {
			continue
		}
		at := slices.IndexFunc(root.entries, func(e entry) bool { return fold(e.key) == cloudKey })
		if at < 0 || (root.entries[at].value.kind == null && root.entries[at].value.text == "") {
			continue
		}
		value, path := root.entries[at].value, []string{cloudKey}
		if d.locate(value, path, root.entries[at].at); value.kind == null { // spelled out, which removes the shared one
			return true
		}
		if !d.expect(value, scalar, path, "text") {
			return false
		}
		var err error
		if d.dialect, err = findDialect(value.text); err != nil {
			d.refuse(path, "%v", err)
		}
		return err == nil
	}
	return true
}
