package doctor

import (
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/genhcl/genhcl/internal/kube"
)

// This file has the parts of Kubernetes' own objects that the checks read. Importing k8s.io/api for them would slow the
// first build. encoding/json matches the field names whatever their case.

var (
	configMaps      = kube.Resource{APIVersion: "v1", Plural: "configmaps"}
	nodes           = kube.Resource{APIVersion: "v1", Plural: "nodes"}
	pods            = kube.Resource{APIVersion: "v1", Plural: "pods"}
	serviceAccounts = kube.Resource{APIVersion: "v1", Plural: "serviceaccounts"}
	daemonSets      = kube.Resource{APIVersion: "apps/v1", Plural: "daemonsets"}
	deployments     = kube.Resource{APIVersion: "apps/v1", Plural: "deployments"}
	crds            = kube.Resource{APIVersion: "apiextensions.k8s.io/v1", Plural: "customresourcedefinitions"}
)

const systemNamespace = "kube-system"

type metadata struct {
	Name, Namespace     string
	Labels, Annotations map[string]string
	CreationTimestamp   time.Time
	DeletionTimestamp   time.Time // zero unless the object is being deleted
}

type condition struct {
	Type, Status, Reason, Message string
	LastTransitionTime            time.Time
}

type conditions []condition

// get returns the condition of a type, or a zero condition if there is none.
func (all conditions) get(conditionType string) condition {
	if found := find(all, func(c condition) bool { return c.Type == conditionType }); found != nil {
		return *found
	}
	return condition{}
}

func (c condition) isTrue() bool { return c.Status == "True" }

type configMap struct{ Data map[string]string }

type serviceAccount struct{ Metadata metadata }

// workload is a Deployment or a DaemonSet.
type workload struct {
	Metadata metadata
	Spec     struct {
		Replicas int
		Selector struct{ MatchLabels map[string]string }
		Template pod
	}
	Status struct{ ReadyReplicas int }
}

type pod struct {
	Metadata metadata
	Spec     podSpec
	Status   struct {
		Conditions        conditions
		ContainerStatuses []struct {
			State struct {
				Waiting struct{ Reason, Message string }
			}
		}
	}
}

func (p pod) isUnschedulable() bool { return p.Status.Conditions.get("PodScheduled").Status == "False" }

type podSpec struct {
	placement
	NodeName, ServiceAccountName string
	Priority                     int
	Containers                   []container
}

type container struct {
	Image string
	Env   []variable
	// EnvFrom is only counted.
	EnvFrom   []struct{}
	Resources resources
}

type variable struct {
	Name, Value string
	ValueFrom   *struct{}
}

type quantities map[string]resource.Quantity

type resources struct{ Requests quantities }

type node struct {
	Metadata metadata
	Spec     struct {
		ProviderID    string
		Unschedulable bool
		Taints        []taint
	}
	Status struct {
		Allocatable quantities
		Conditions  conditions
	}
}

func (e *exam) deployments() ([]workload, error) {
	return list[workload](e, deployments, kube.Filter{})
}
