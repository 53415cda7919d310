//go:build e2e

package rig

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/genhcl/genhcl/internal/testkit"
)

// In every command, Terraform asks the AWS provider for the schemas of its 2,000 or more types. Encoding and decoding
// them takes far longer than the plan. So the tests ask for the schemas once, and keep only the types that this project
// mentions. The kept schemas are unchanged. If a config uses a type that was dropped, Terraform fails with "Invalid
// resource type".

// filteredSchemas contains the filtered response to GetSchema, by provider binary.
var filteredSchemas OnceByKey[[]byte]

const getSchema = "/tfplugin5.Provider/GetSchema"

// withFilteredSchemas returns a handler that serves GetSchema from the cache, and forwards all other calls to provider.
func withFilteredSchemas(t *testing.T, providerBinary string, provider http.Handler) http.Handler {
	schemas := filteredSchemas.get(providerBinary, func() []byte {
		request := httptest.NewRequest(http.MethodPost, getSchema, bytes.NewReader(grpcFrame(nil)))
		request.Header.Set("Content-Type", "application/grpc")
		response := httptest.NewRecorder()
		provider.ServeHTTP(response, request)
		require.Equal(t, "0", response.Result().Trailer.Get("Grpc-Status"), "GetSchema failed: %v", response.Header())
		return grpcFrame(keepTypes(response.Body.Bytes()[len(grpcFrame(nil)):], mentionedAWSTypes(t)))
	})
	routes := http.NewServeMux()
	routes.Handle("/", provider)
	routes.HandleFunc(getSchema, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/grpc")
		w.Header().Set(http.TrailerPrefix+"Grpc-Status", "0")
		_, _ = w.Write(schemas) // Terraform reports an incomplete response
	})
	return routes
}

// grpcFrame puts gRPC's header before a message: a zero for "not compressed", and the length.
func grpcFrame(message []byte) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message))), message...)
}

// keepTypes removes the schemas of all AWS types but the given ones from the protobuf message that GetSchema returns.
// In that message, each schema is a field whose own first field is the name of the type.
func keepTypes(message []byte, types map[string]bool) (kept []byte) {
	for len(message) > 0 {
		value, size := firstField(message)
		if len(value) == 0 || !isOtherType(value, types) {
			kept = append(kept, message[:size]...)
		}
		message = message[size:]
	}
	return kept
}

func isOtherType(entry []byte, types map[string]bool) bool {
	const textInFieldOne = 1<<3 | 2
	if entry[0] != textInFieldOne {
		return false
	}
	name, _ := firstField(entry)
	return bytes.HasPrefix(name, []byte("aws_")) && !types[string(name)]
}

// firstField returns the value of a protobuf message's first field, which must be text or a message, and the number of
// bytes that the whole field takes.
func firstField(message []byte) (value []byte, size int) {
	_, tagSize := binary.Uvarint(message)
	length, lengthSize := binary.Uvarint(message[tagSize:])
	size = tagSize + lengthSize + int(length)
	return message[tagSize+lengthSize : size], size
}

// mentionedAWSTypes returns every word that starts with aws_ in the project's code, examples and test data.
func mentionedAWSTypes(t *testing.T) map[string]bool {
	word, types := regexp.MustCompile(`aws_\w+`), map[string]bool{}
	for _, dir := range []string{"test", "examples", "infra", "internal", "tf"} {
		dir = filepath.Join(testkit.Root(t), dir)
		require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && slices.Contains([]string{".go", ".tf", ".txtar"}, filepath.Ext(entry.Name())) {
				for _, name := range word.FindAll(ReadFile(t, path), -1) {
					types[string(name)] = true
				}
			}
			return err
		}))
	}
	return types
}
