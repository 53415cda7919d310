package doctor

import (
	"context"
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/genhcl/genhcl/internal/aws/account"
	"github.com/genhcl/genhcl/internal/aws/facts"
	"github.com/genhcl/genhcl/internal/kube"
	"github.com/genhcl/genhcl/tf"
)

// This file makes the calls to AWS and Kubernetes. Each is made once, however many checks need its answer.

// callsAtOnce limits the calls that are under way for one cluster, so that AWS does not throttle them.
const callsAtOnce = 16

// remember calls compute the first time that it sees a key, and returns the same result every time.
func remember[T any](e *exam, key string, compute func() (T, error)) (T, error) {
	result, _ := e.remembered.LoadOrStore(key, sync.OnceValues(compute))
	return result.(func() (T, error))()
}

// read is [remember] for a call. The call has a time limit of its own, so one that hangs leaves time for the others.
func read[Client, T any](
	e *exam, connect func() (Client, error), key string, call func(context.Context, Client) (T, error),
) (T, error) {
	return remember(e, key, func() (result T, _ error) {
		client, err := connect()
		if err != nil {
			return result, err
		}
		e.calls <- struct{}{}
		defer func() { <-e.calls }()
		ctx, cancel := context.WithTimeout(e.ctx, e.options.Timeout)
		defer cancel()
		return call(ctx, client)
	})
}

func (e *exam) aws() (*account.Client, error) {
	return remember(e, "AWS", func() (*account.Client, error) {
		ctx, cancel := context.WithTimeout(e.ctx, e.options.Timeout)
		defer cancel()
		return account.Connect(ctx, e.region, e.options.Profile)
	})
}

// fromAWS calls a method of [account.Client] that takes one argument. name tells the methods apart.
func fromAWS[Argument, T any](
	e *exam, name string, method func(*account.Client, context.Context, Argument) (T, error), argument Argument,
) (T, error) {
	key := fmt.Sprintf("%s %#v", name, argument)
	return read(e, e.aws, key, func(ctx context.Context, c *account.Client) (T, error) {
		return method(c, ctx, argument)
	})
}

// get returns a Kubernetes object, or nil if it does not exist.
func get[T any](e *exam, r kube.Resource, namespace, name string) (*T, error) {
	return read(e, e.kubernetes, fmt.Sprint("get ", r, " ", namespace, "/", name),
		func(ctx context.Context, c *kube.Client) (*T, error) { return kube.Get[T](ctx, c, r, namespace, name) })
}

// list returns Kubernetes objects, or nil if the cluster lacks the resource. Callers share the list, and must not
// change it.
func list[T any](e *exam, r kube.Resource, filter kube.Filter) ([]T, error) {
	return read(e, e.kubernetes, fmt.Sprintf("list %#v %#v", r, filter),
		func(ctx context.Context, c *kube.Client) ([]T, error) { return kube.List[T](ctx, c, r, filter) })
}

// cluster describes the config's cluster. The error is a finding if the credentials are for another account.
func (e *exam) cluster() (account.Cluster, error) {
	const fix = "Correct cluster in the config, or give --profile for the cluster's account."
	if err := e.unlocated(); err != nil {
		return account.Cluster{}, err
	}
	cluster, err := fromAWS(e, "cluster", (*account.Client).Cluster, e.name)
	if isNotFound(err) {
		return cluster, failf(fix, "This account has no EKS cluster %s in %s.", e.name, e.region)
	}
	wanted, _ := e.parts.Scope.Account.Literal()
	if arn, _ := facts.ParseARN(cluster.ARN); facts.Mismatch("account", arn.Account, wanted) != nil {
		return cluster, failf(fix, "The config is for the account %s, but these credentials are for %s.",
			wanted, arn.Account)
	}
	return cluster, err
}

// role describes the IAM role with a name, or returns nil if there is none.
func (e *exam) role(name string) (*account.Role, error) {
	role, err := fromAWS(e, "role", (*account.Client).Role, name)
	if err == nil {
		return role, nil
	} else if isNotFound(err) {
		err = nil
	}
	return nil, err
}

// existingRole is like [exam.role] for a check that has nothing to say about a role that does not exist.
func (e *exam) existingRole(name tf.String, key string) (*account.Role, error) {
	text, err := literal(name, "the name of "+key)
	if err != nil {
		return nil, err
	}
	role, err := e.role(text)
	if role == nil {
		return nil, orLeftOut(err)
	}
	return role, nil
}

// hasPolicy reports whether a role has a managed or inline policy with a name.
func hasPolicy(role *account.Role, name tf.String) bool {
	return slices.ContainsFunc(slices.Concat(role.Attached, role.Inline), func(nameOrARN string) bool {
		return path.Base(nameOrARN) == name.String()
	})
}

func (e *exam) instances() ([]account.Instance, error) {
	return fromAWS(e, "instances", (*account.Client).Instances, e.name)
}

// association returns the Pod Identity association of a service account, or nil if it has none.
func (e *exam) association(namespace, serviceAccount string) (*account.Association, error) {
	return read(e, e.aws, "association "+namespace+"/"+serviceAccount,
		func(ctx context.Context, c *account.Client) (*account.Association, error) {
			return c.Association(ctx, e.name, namespace, serviceAccount)
		})
}

// find returns the first item that matches, or nil.
func find[T any](items []T, matches func(T) bool) *T {
	if at := slices.IndexFunc(items, matches); at >= 0 {
		return &items[at]
	}
	return nil
}

// namesOf returns the sorted, distinct texts that name gives for the items.
func namesOf[T any](items []T, name func(T) string) (names []string) {
	for _, item := range items {
		names = append(names, name(item))
	}
	slices.Sort(names)
	return slices.Compact(names)
}
