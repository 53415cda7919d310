package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
)

// Resource is a kind of object, as its URL names it.
type Resource struct {
	// APIVersion is such as v1 or apps/v1.
	APIVersion, Plural string
}

// String returns the resource as kubectl names it, such as deployments.apps.
func (r Resource) String() string {
	if group, _, hasGroup := strings.Cut(r.APIVersion, "/"); hasGroup {
		return r.Plural + "." + group
	}
	return r.Plural
}

// path returns the URL path of the resource's objects in a namespace, or in the whole cluster if namespace is empty.
func (r Resource) path(namespace string) string {
	root := "/apis"
	if r.APIVersion == "v1" {
		root = "/api"
	}
	if namespace != "" {
		namespace = "namespaces/" + namespace
	}
	return path.Join(root, r.APIVersion, namespace, r.Plural)
}

// requestError is the error of one request to the API server.
type requestError struct {
	err        error
	permission string
}

func (e requestError) Error() string { return fmt.Sprintf("cannot %s: %v", e.permission, e.err) }

func (e requestError) Unwrap() error { return e.err }

// Permission returns the verb and the resource that the request needs, such as "list nodes".
func (e requestError) Permission() string { return e.permission }

// send makes a request, and decodes the response into reply. found is false if the server has no such object or
// resource.
func send[T any](ctx context.Context, request *rest.Request, verb string, r Resource, reply *T) (found bool, _ error) {
	body, err := do(ctx, request)
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	if err == nil {
		err = json.Unmarshal(body, reply)
	}
	if err != nil {
		return false, requestError{err, verb + " " + r.String()}
	}
	return true, nil
}

// do makes a request, and gives up when the context ends. The client alone would wait for ever for a program that the
// kubeconfig runs to sign in.
func do(ctx context.Context, request *rest.Request) ([]byte, error) {
	done := make(chan rest.Result, 1)
	go func() { done <- request.Do(ctx) }()
	select {
	case response := <-done:
		body, _ := response.Raw()
		return body, response.Error()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Version returns the server's version, such as v1.34.1-eks-3025e55. Everyone may read it, so an error means that no
// other request would work either. The version is "" if a proxy in front of the server hides it.
func (c *Client) Version(ctx context.Context) (string, error) {
	body, err := do(ctx, c.REST.Get().AbsPath("/version"))
	if err != nil && !apierrors.IsForbidden(err) && !apierrors.IsNotFound(err) {
		return "", err
	}
	var reply struct{ GitVersion string }
	_ = json.Unmarshal(body, &reply)
	return reply.GitVersion, nil
}

// Get returns one object, or nil if it does not exist.
func Get[T any](ctx context.Context, c *Client, r Resource, namespace, name string) (*T, error) {
	object := new(T)
	if found, err := send(ctx, c.REST.Get().AbsPath(r.path(namespace), name), "get", r, object); !found {
		return nil, err
	}
	return object, nil
}

// Filter narrows a list. The zero value lists every object of every namespace.
type Filter struct {
	// Labels and Fields are selectors, as kubectl takes them.
	Namespace, Labels, Fields string
}

const pageSize = "500"

// List returns the objects of every page. The list is nil if the server does not have the resource, and otherwise is
// not nil, even if it is empty.
func List[T any](ctx context.Context, c *Client, r Resource, filter Filter) ([]T, error) {
	all := []T{}
	for token := ""; ; {
		var page struct {
			Metadata struct{ Continue string }
			Items    []T
		}
		request := c.REST.Get().AbsPath(r.path(filter.Namespace)).Param("limit", pageSize).Param("continue", token).
			Param("labelSelector", filter.Labels).Param("fieldSelector", filter.Fields)
		if found, err := send(ctx, request, "list", r, &page); !found {
			return nil, err
		}
		all, token = append(all, page.Items...), page.Metadata.Continue
		if token == "" {
			return all, nil
		}
	}
}

// IsAdministrator reports whether the client may do everything in the cluster. It asks as kubectl auth can-i does, with
// a review that the server does not store.
func (c *Client) IsAdministrator(ctx context.Context) (bool, error) {
	const review = `{"apiVersion": "authorization.k8s.io/v1", "kind": "SelfSubjectAccessReview",
		"spec": {"resourceAttributes": {"verb": "*", "group": "*", "resource": "*"}}}`
	reviews := Resource{"authorization.k8s.io/v1", "selfsubjectaccessreviews"}
	request := c.REST.Post().AbsPath(reviews.path("")).SetHeader("Content-Type", runtime.ContentTypeJSON)
	var reply struct{ Status struct{ Allowed bool } }
	_, err := send(ctx, request.Body([]byte(review)), "create", reviews, &reply)
	return reply.Status.Allowed, err
}
