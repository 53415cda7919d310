package awsauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/genhcl/genhcl/internal/kube"
)

const (
	collection  = "/api/v1/namespaces/kube-system/configmaps"
	name        = "aws-auth"
	mapRolesKey = "mapRoles"

	requestTimeout = 30 * time.Second
	editTimeout    = 2 * time.Minute
	maxPause       = time.Second
)

// Result describes what [Edit] did, or in a dry run would do.
type Result struct {
	Server        string
	Outcome       string
	Before, After Content
}

// Edit applies a change to the aws-auth ConfigMap of the target cluster, and creates the ConfigMap if needed. If
// someone else writes the ConfigMap between the read and the write, the server rejects the write, and Edit starts over.
func Edit(ctx context.Context, target kube.Target, change Change, dryRun bool) (Result, error) {
	client, err := kube.Connect(target, requestTimeout)
	if err != nil {
		return Result{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, editTimeout)
	defer cancel()

	for pause := 20 * time.Millisecond; ; pause = min(2*pause, maxPause) {
		result, err := editOnce(ctx, client.REST, change, dryRun)
		if err == nil {
			result.Server = client.Server
			return result, nil
		}
		if errors.Is(err, errWriteConflict) {
			select {
			case <-time.After(rand.N(pause)):
				continue
			case <-ctx.Done():
			}
		}
		return Result{}, fmt.Errorf("aws-auth on %s: %w", client.Server, err)
	}
}

// configMap has the fields of the ConfigMap that genhcl reads. It is also sent as a JSON merge patch, in which a nil
// value removes the key.
type configMap struct {
	Metadata struct {
		Name            string             `json:"name"`
		ResourceVersion string             `json:"resourceVersion,omitempty"`
		Annotations     map[string]*string `json:"annotations"`
	} `json:"metadata"`
	Data map[string]string `json:"data,omitempty"`
}

var errWriteConflict = errors.New("other clients kept changing the ConfigMap at the same time; try again")

// editOnce reads, changes and writes the ConfigMap. It returns errWriteConflict if someone else wrote it first.
func editOnce(ctx context.Context, client *rest.RESTClient, change Change, dryRun bool) (result Result, err error) {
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
	body, _ = json.Marshal(patch) // strings always encode
	request := client.Post().AbsPath(collection).SetHeader("Content-Type", runtime.ContentTypeJSON)
	if exists {
		request = client.Patch(types.MergePatchType).AbsPath(collection, name)
	}
	err = request.Body(body).Do(ctx).Error()
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || (exists && apierrors.IsNotFound(err)) {
		err = errWriteConflict
	}
	return result, err
}
