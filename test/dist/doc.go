// Package dist tests genhcl as users install it, outside the checkout. It compiles for
// every platform, so its tests have the build tag dist: run them with make test-dist.
package dist
