//go:build e2e

package test

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// In every command, Terraform asks the AWS provider for the schemas of its 2,000 or more types. Encoding and decoding
// them takes far longer than the plan. So Terraform talks to the provider through a proxy, which asks for the schemas
// once and keeps only the types that this project mentions. The kept schemas, and all other calls, pass through
// unchanged. If a config uses a type that was dropped, Terraform fails with "Invalid resource type".

// schemaResponses contains the filtered response to each gRPC call for schemas, by provider binary and method.
var schemaResponses onceByKey[[]byte]

// serveSchemaFilter starts the proxy in front of a provider's Unix socket, and returns the proxy's own socket.
func serveSchemaFilter(t *testing.T, providerBinary, providerSocket string) string {
	var protocols http.Protocols
	protocols.SetUnencryptedHTTP2(true) // gRPC is HTTP/2
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "provider"})
	proxy.Transport = &http.Transport{
		Protocols: &protocols,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", providerSocket)
		},
	}
	// Terraform leaves streams open when it exits, which is harmless. It reports real errors itself.
	proxy.ErrorLog = log.New(io.Discard, "", 0)

	routes := http.NewServeMux()
	routes.Handle("/", proxy)
	for _, method := range []string{"/tfplugin5.Provider/GetSchema", "/tfplugin5.Provider/GetResourceIdentitySchemas"} {
		response := schemaResponses.get(providerBinary+method, func() []byte {
			request, recorder := httptest.NewRequest(http.MethodPost, method, bytes.NewReader(grpcFrame(nil))),
				httptest.NewRecorder()
			request.Header.Set("Content-Type", "application/grpc")
			proxy.ServeHTTP(recorder, request)
			require.Equal(t, "0", recorder.Result().Trailer.Get("Grpc-Status"), "%s failed: %v", method,
				recorder.Header())
			return grpcFrame(keepTypes(recorder.Body.Bytes()[len(grpcFrame(nil)):], mentionedAWSTypes(t)))
		})
		routes.HandleFunc(method, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/grpc")
			w.Header().Set(http.TrailerPrefix+"Grpc-Status", "0")
			_, _ = w.Write(response) // Terraform reports a broken response
		})
	}

	socket := providerSocket + "f"
	listener, err := net.Listen("unix", socket)
	require.NoError(t, err)
	server := &http.Server{Handler: routes, Protocols: &protocols, ErrorLog: proxy.ErrorLog}
	go func() { _ = server.Serve(listener) }() // until the tests exit
	return socket
}

// grpcFrame puts gRPC's header before a message: a zero for "not compressed", and the length.
func grpcFrame(message []byte) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message))), message...)
}

// keepTypes removes the schemas of all AWS types but the given ones from a protobuf message. In both messages that it
// gets, a schema is a field whose own first field is the name of the type.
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
	for _, dir := range []string{".", "../examples", "../infra", "../internal", "../tf"} {
		require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && slices.Contains([]string{".go", ".tf", ".txtar"}, filepath.Ext(entry.Name())) {
				for _, name := range word.FindAll(readFile(t, path), -1) {
					types[string(name)] = true
				}
			}
			return err
		}))
	}
	return types
}
