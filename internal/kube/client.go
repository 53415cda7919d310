// Package kube connects to a Kubernetes API server, for the commands aws-auth and doctor.
//
// Start at [Connect], which picks the cluster that a [Target] names. The client is a plain REST client, because
// Kubernetes' typed clients would add minutes to the first build.
package kube

import (
	"errors"
	"net/http"
	"time"

	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
)

// Client calls one API server.
type Client struct {
	REST *rest.RESTClient
	// Server is the API server's URL.
	Server string
	// Authority is the certificate authority that the client trusts, in PEM, if the target names one.
	Authority []byte
}

// Connect returns a client for the target, without making a request. timeout is the limit for each request.
func Connect(target Target, timeout time.Duration) (*Client, error) {
	config, err := target.restConfig()
	if err != nil {
		return nil, err
	}
	scheme := runtime.NewScheme()
	meta.AddToGroupVersion(scheme, schema.GroupVersion{Version: "v1"}) // lets the client decode API errors
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	config.Timeout, config.UserAgent, config.WarningHandler = timeout, "genhcl", rest.NoWarnings{}
	config.QPS = -1 // no rate limit in the client
	if err := rest.LoadTLSFiles(config); err != nil {
		return nil, err
	}
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	httpClient.CheckRedirect = func(*http.Request, []*http.Request) error {
		return errors.New("the server answered with a redirect, which could lead to another cluster; " +
			"use the API server's own URL")
	}
	client, err := rest.UnversionedRESTClientForConfigAndClient(config, httpClient)
	return &Client{client, config.Host, config.CAData}, err
}
