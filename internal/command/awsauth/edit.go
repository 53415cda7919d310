package awsauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
)

const (
	collection  = "/api/v1/namespaces/kube-system/configmaps"
	name        = "aws-auth"
	mapRolesKey = "mapRoles"

	requestTimeout = 30 * time.Second
	editTimeout    = 2 * time.Minute
	longestPause   = time.Second
)

// Result is what an edit did, or would do.
type Result struct {
	Server        string
	Outcome       string
	Before, After Content
}

// Edit makes a change to the target's aws-auth, creating it if need be. A write
// holds only if no one has written since the read; if someone has, it starts over.
func Edit(ctx context.Context, target Target, change Change, dryRun bool) (Result, error) {
	config, err := target.restConfig()
	if err != nil {
		return Result{}, err
	}
	client, err := newClient(config)
	if err != nil {
		return Result{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, editTimeout)
	defer cancel()

	for pause := 20 * time.Millisecond; ; pause = min(2*pause, longestPause) {
		result, err := attempt(ctx, client, change, dryRun)
		if err == nil {
			result.Server = config.Host
			return result, nil
		}
		if errors.Is(err, errOvertaken) {
			select {
			case <-time.After(rand.N(pause)):
				continue
			case <-ctx.Done():
			}
		}
		return Result{}, fmt.Errorf("aws-auth on %s: %w", config.Host, err)
	}
}

func newClient(config *rest.Config) (*rest.RESTClient, error) {
	scheme := runtime.NewScheme()
	meta.AddToGroupVersion(scheme, schema.GroupVersion{Version: "v1"}) // to read the server's errors
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	config.Timeout, config.UserAgent, config.QPS, config.WarningHandler = requestTimeout, "genhcl", -1, rest.NoWarnings{}
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	client.CheckRedirect = func(*http.Request, []*http.Request) error {
		return errors.New("the server sent us elsewhere, which may be another cluster")
	}
	return rest.UnversionedRESTClientForConfigAndClient(config, client)
}

// configMap is the little that we read, and as a merge patch all that we write.
// In a patch, nil removes a key.
type configMap struct {
	Metadata struct {
		Name            string             `json:"name"`
		ResourceVersion string             `json:"resourceVersion,omitempty"`
		Annotations     map[string]*string `json:"annotations"`
	} `json:"metadata"`
	Data map[string]string `json:"data,omitempty"`
}

var errOvertaken = errors.New("others kept writing to it first; try again")

func attempt(ctx context.Context, client *rest.RESTClient, change Change, dryRun bool) (result Result, err error) {
	var current configMap
	response := client.Get().AbsPath(collection, name).Do(ctx)
	body, _ := response.Raw()
	if err = response.Error(); err == nil {
		err = json.Unmarshal(body, &current)
	}
	exists := !apierrors.IsNotFound(err)
	if exists && err != nil {
		return result, err
	}
	result.Before.MapRoles = current.Data[mapRolesKey]
	if owners := current.Metadata.Annotations[ownersAnnotation]; owners != nil {
		result.Before.owners = *owners
	}

	result.After, result.Outcome, err = change.apply(result.Before)
	if err != nil || dryRun || result.After == result.Before {
		return result, err
	}

	var patch configMap
	patch.Metadata.Name, patch.Metadata.ResourceVersion = name, current.Metadata.ResourceVersion
	patch.Metadata.Annotations = map[string]*string{ownersAnnotation: nil}
	if result.After.owners != "" {
		patch.Metadata.Annotations[ownersAnnotation] = &result.After.owners
	}
	if result.After.MapRoles != result.Before.MapRoles {
		patch.Data = map[string]string{mapRolesKey: result.After.MapRoles}
	}
	if body, err = json.Marshal(patch); err != nil {
		return result, err
	}
	request := client.Post().AbsPath(collection).SetHeader("Content-Type", runtime.ContentTypeJSON)
	if exists {
		request = client.Patch(types.MergePatchType).AbsPath(collection, name)
	}
	err = request.Body(body).Do(ctx).Error()
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || (exists && apierrors.IsNotFound(err)) {
		err = errOvertaken
	}
	return result, err
}
