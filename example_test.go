package genhcl_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/genhcl/genhcl"
	"github.com/genhcl/genhcl/infra"
	"github.com/genhcl/genhcl/tf"
)

// temporaryFolder returns an empty folder, and a function that removes it.
func temporaryFolder() (dir string, remove func()) {
	dir, err := os.MkdirTemp("", "genhcl")
	if err != nil {
		log.Fatal(err)
	}
	return dir, func() { _ = os.RemoveAll(dir) }
}

// Load a fleet, protect each cluster's queue, and write a folder for each cluster.
func Example() {
	out, remove := temporaryFolder()
	defer remove()

	config, err := genhcl.Load("testdata/fleet.yaml", genhcl.Options{Out: out, Format: "hcl"})
	if err != nil {
		log.Panic(err)
	}
	for _, cluster := range config.Clusters() {
		cluster.AWS().Interruption.Queue.Lifecycle.PreventDestroy = true
	}
	result, err := config.Write()
	if err != nil {
		log.Panic(err)
	}
	for _, path := range result.Written {
		fmt.Println(filepath.Base(filepath.Dir(path)), filepath.Base(path))
	}
	// Output:
	// dev karpenter.tf
	// prod karpenter.tf
}

func ExampleProblems() {
	_, err := genhcl.Load("testdata/invalid.yaml", genhcl.Options{})
	if problems, ok := errors.AsType[genhcl.Problems](err); ok {
		for _, p := range problems {
			fmt.Println(p.File, p.Line, p.Column, p.Field())
		}
	}
	// Output:
	// testdata/invalid.yaml 3 3 cluster.regoin
}

// Put the clusters of a fleet into one stack. Each has its own terraform.prefix and terraform.provider.alias.
func ExampleWriteStack_fleet() {
	out, remove := temporaryFolder()
	defer remove()

	config, err := genhcl.Load("testdata/fleet.yaml", genhcl.Options{})
	if err != nil {
		log.Panic(err)
	}
	stack := tf.NewStack()
	for _, cluster := range config.Clusters() {
		stack.Provider(cluster.AWS().Provider)
		stack.Include(cluster.AWS())
	}
	result, err := genhcl.WriteStack(stack, genhcl.StackOptions{Out: out, Name: "platform"})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(filepath.Base(result.Written[0]))
	// Output:
	// platform.tf.json
}

func ExampleWriteStack() {
	out, remove := temporaryFolder()
	defer remove()

	karpenter, err := infra.New(infra.Config{
		Cluster:   infra.Cluster{ARN: tf.Text("arn:aws:eks:eu-west-1:111122223333:cluster/prod")},
		Karpenter: infra.Karpenter{Version: "1.14.1"},
	})
	if err != nil {
		log.Panic(err)
	}
	for _, format := range []string{"json", "hcl"} {
		result, err := genhcl.WriteStack(karpenter.Root(), genhcl.StackOptions{Out: out, Format: format})
		if err != nil {
			log.Panic(err)
		}
		fmt.Println("wrote", filepath.Base(result.Written[0]), "and removed", len(result.Removed))
	}
	// Output:
	// wrote main.tf.json and removed 0
	// wrote main.tf and removed 1
}
